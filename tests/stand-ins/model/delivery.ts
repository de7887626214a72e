import { setTimeout as sleep } from "node:timers/promises";
import { send } from "../loopback.ts";

const PING_MS = 250;

/** Two pieces, so that clients must join deltas. */
const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

function piecesOf(block) {
  if (block.type === "thinking") {
    return { empty: { signature: "" }, deltas: [{ type: "signature_delta", signature: block.signature }] };
  }
  if (block.type === "text") {
    return { empty: { text: "" }, deltas: halves(block.text).map((text) => ({ type: "text_delta", text })) };
  }
  const json = halves(JSON.stringify(block.input));
  return { empty: { input: {} }, deltas: json.map((partial_json) => ({ type: "input_json_delta", partial_json })) };
}

function contentEvents(block, index: number) {
  const { empty, deltas } = piecesOf(block);
  return [
    { type: "content_block_start", index, content_block: { ...block, ...empty } },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
}

/** Sends a message at the given pace, or fails as `reply` says. Resolves to whether all of it went out. */
export async function deliver(res, message, { stream, reply, pace, signal, onBegin }) {
  const wait = (ms: number) => ms > 0 && sleep(ms, undefined, { signal });
  const emit = (event) => stream && res.write(stream.frameOf(event));
  const { content, stop_reason, stop_sequence, stop_details, usage } = message;

  if (stream) res.writeHead(200, { "content-type": stream.contentType, ...reply.headers });
  const blank = { content: [], stop_reason: null, stop_details: null, usage: { ...usage, output_tokens: 1 } };
  emit({ type: "message_start", message: { ...message, ...blank } });
  while (reply.stall) {
    emit({ type: "ping" });
    await wait(PING_MS);
  }
  await wait(pace.firstTokenMs);

  if (reply.drop || reply.streamError) {
    if (reply.streamError)
      emit({ type: "error", error: { type: reply.streamError, message: reply.message ?? "Overloaded" } });
    // Ending the socket, unlike destroying it, lets the events already written arrive.
    if (reply.drop || !stream) res.socket.end();
    else res.end();
    return false;
  }

  onBegin();
  const [first, ...rest] = content.flatMap(contentEvents);
  if (first) emit(first);
  await wait((usage.output_tokens / (pace.tokensPerSecond ?? Infinity)) * 1000);
  for (const event of rest) emit(event);
  if (reply.dropAtEnd) {
    res.socket.end();
    return false;
  }
  emit({ type: "message_delta", delta: { stop_reason, stop_sequence, stop_details }, usage });
  emit({ type: "message_stop" });
  if (stream) res.end();
  else send(res, { body: message });
  return true;
}
