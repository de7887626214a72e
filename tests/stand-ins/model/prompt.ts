import { createHash } from "node:crypto";
import { tokensIn, traitsOf } from "./catalog.ts";

export const blocksOf = (content = []) => (typeof content === "string" ? [{ type: "text", text: content }] : content);

export const forcesTool = (body) => ["any", "tool"].includes(body.tool_choice?.type);

export const thinks = (body) => traitsOf(body.model).thinks && body.thinking?.type !== "disabled" && !forcesTool(body);

const sha256 = (text: string) => createHash("sha256").update(text).digest("base64");

const withoutCacheControl = (key: string, value: unknown) => (key === "cache_control" ? undefined : value);

function textOf(block): string {
  if (block.type === "text") return block.text;
  if (block.type === "thinking") return block.thinking;
  if (block.type === "tool_use") return `${block.name} ${JSON.stringify(block.input)}`;
  if (block.type === "tool_result") return blocksOf(block.content).map(textOf).join("\n");
  return JSON.stringify(block, withoutCacheControl);
}

/** The request's blocks in the order the model reads them, each with the hash and size of the prefix it ends. */
export function prefixesOf(body) {
  const parts = [
    ...(body.tools ?? []).map((block) => ({ role: "tools", block })),
    ...blocksOf(body.system).map((block) => ({ role: "system", block })),
    ...body.messages.flatMap(({ role, content }, message) =>
      blocksOf(content).map((block) => ({ role, message, block })),
    ),
  ];
  let hash = "";
  let characters = 0;
  return parts.map((part, index) => {
    const text = textOf(part.block);
    const automatic = index === parts.length - 1 ? body.cache_control : undefined;
    hash = sha256(hash + part.role + JSON.stringify(part.block, withoutCacheControl));
    characters += text.length;
    return { ...part, text, hash, tokens: tokensIn(characters), breakpoint: part.block.cache_control ?? automatic };
  });
}

/** What the product told the seat: its text blocks, and the sealed tag that may end a tool result. */
function instructionsIn(prefixes, seal = "") {
  const nextStep = new RegExp(`<next_step${seal}>\\n([^]*)\\n</next_step${seal}>$`);
  const fromUser = prefixes.filter(({ role }) => role === "user");
  return fromUser.flatMap(({ block, text }) => (block.type === "text" ? text : (nextStep.exec(text)?.[1] ?? [])));
}

/** What a scripted answer needs in order to tell one call from another. */
export function describe(body, prefixes) {
  // Scripts read tags without the run's seal. `sealedText` is what the model is given.
  const sealedText = prefixes.flatMap(({ role, text }) => (role === "tools" || !text ? [] : text)).join("\n");
  const seal = /<topic(:[0-9a-f]+)>/.exec(sealedText)?.[1];
  const unsealed = (text = "") => (seal ? text.replaceAll(seal, "") : text);
  const instructions = instructionsIn(prefixes, seal);
  return {
    /** This turn's instruction. One that only gets tool results has none. */
    prompt: unsealed(instructionsIn(prefixes.slice(-1), seal)[0]),
    wanted: instructions.flatMap((text) => text.match(/(?<=[Cc]all(?:ing)? )submit_[a-z_]+/g) ?? []).at(-1),
    text: unsealed(sealedText),
    sealedText,
    seat: seal && new RegExp(`<seat${seal} name="(.*)"/>`).exec(sealedText)?.[1],
    turn: body.messages.filter(({ role }) => role === "assistant").length,
  };
}
