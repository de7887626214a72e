import { withSeal } from "../common/tagged.ts";
import type { PricedModel, Tier } from "../model/catalog.ts";
import type { Message, ModelRequest, Text, UserMessage } from "../model/model.ts";
import { declare } from "./answer-schema.ts";
import type { Room, Seat, Setup } from "./types.ts";

/** Thinking counts against these too. */
const MAX_TOKENS: Record<Tier, number> = { fast: 16_000, deep: 16_000, heavy: 24_000 };
/** The most of a small model's context that its answer may take. */
const ANSWER_SHARE = 0.25;

export type Prompt = { seat: Seat; room: Room; messages: Message[]; cacheConversation: boolean };

export function modelOf({ models }: Setup, { name, tier, model }: Seat): PricedModel {
  const found = models[model ?? tier];
  if (!found) throw new Error(`${name} has the model ${model}, which the config does not name.`);
  return found;
}

export const maxTokensOf = ({ context = Number.POSITIVE_INFINITY }: PricedModel, tier: Tier): number =>
  Math.min(MAX_TOKENS[tier], Math.floor(context * ANSWER_SHARE));

/** Our tags hold only a slot until now, so a seal that is already there was copied by a model and is not ours. */
const sealedAfresh = (text: string, seal: string): string => withSeal(text.replaceAll(`:${seal}`, ":"), seal);

function withLastCached(content: UserMessage["content"]): UserMessage["content"] {
  return content.map((block, index) => (index === content.length - 1 ? { ...block, cache: true } : block));
}

/** What a room shares comes first, and nothing of the seat's, so that all of one model's calls there share a cache. */
export function requestFor(setup: Setup, { seat, room, messages, cacheConversation }: Prompt): ModelRequest {
  const context = room.context.map((text): Text => ({ type: "text", text, cache: true }));
  function asSent(message: Message, index: number): Message {
    if (message.role === "assistant") return message;
    const isLast = index === messages.length - 1;
    const own = isLast && cacheConversation ? withLastCached(message.content) : message.content;
    const blocks = index === 0 ? [...context, ...own] : own;
    return { role: "user", content: blocks.map((block) => ({ ...block, text: sealedAfresh(block.text, setup.seal) })) };
  }

  const model = modelOf(setup, seat);
  return {
    model: model.id,
    system: withSeal(setup.system, setup.seal),
    tools: room.tools.map(declare),
    messages: messages.map(asSent),
    maxTokens: maxTokensOf(model, seat.tier),
  };
}
