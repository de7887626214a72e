import * as z from "zod";
import { unique } from "../../common/lists.ts";
import { paragraphs, tagged } from "../../common/tagged.ts";
import { choice } from "../../meeting/answer-fields.ts";
import { shape } from "../../meeting/answer-schema.ts";
import type { Meeting, Seat } from "../../meeting/types.ts";
import { plan } from "../../rounds/chair.ts";
import type { Flags } from "../mode.ts";
import type { Method } from "./method.ts";
import { MAX_CHAIN, METHODS, type MethodName } from "./methods.ts";

const askFirst = (when: string) =>
  z.string().describe(`Only ${when}, the one question to ask the person. Otherwise "".`);

const approach = shape({
  name: "submit_approach",
  description: "How to think about this.",
  schema: z.object({
    methods: z
      .array(choice(["brainstorm", "solve", "decompose", "unstick", "analyze"]))
      .describe(`One method, or up to ${MAX_CHAIN} if each needs the result of the one before.`),
    why: z.string().describe("One short sentence."),
    ask_first: askFirst("if you cannot tell what kind of help is wanted"),
  }),
});

export async function chooseChain(
  meeting: Meeting,
  brief: string,
): Promise<{ chain: MethodName[]; why: string } | { question: string }> {
  const menu = Object.entries(METHODS).map(([name, { when }]) => `${name}: ${when}`);
  const chosen = await plan(
    meeting,
    brief,
    approach,
    `Choose the method for the <topic>, or for the thread itself if there is none.\n${menu.join("\n")}`,
  );
  if (!chosen?.methods.length || chosen.ask_first.trim())
    return { question: chosen?.ask_first.trim() || "What kind of help do you need?" };
  return { chain: unique(chosen.methods).slice(0, MAX_CHAIN), why: chosen.why };
}

const framing = shape({
  name: "submit_frame",
  description: "The frame that every thinker will get.",
  schema: z.object({
    frame: z.string().describe("At most 120 words. It hints at no answer."),
    seats: z.array(z.string()).describe("Exact names from the pool, the best first."),
    ask_first: askFirst("if there is nothing to go on, or this method cannot help"),
  }),
});

export type Frame = { text: string; seats: Seat[] };

export async function frame(
  meeting: Meeting,
  method: Method,
  brief: string,
  fed: string,
  flags: Flags,
): Promise<Frame | { question: string }> {
  const [min, max] = method.sizes;
  const size = Math.min(max, Math.max(min, flags.size ?? method.size));
  const names = Object.keys(method.pool);
  const task = paragraphs(
    tagged("earlier_result", fed),
    `Frame ${fed ? "the <earlier_result>, in the light of the thread" : "the <topic>, or the thread itself if there is none"}. State ${method.frame}`,
    `The pool, of which ${size} will sit: ${names.join(", ")}.`,
  );
  const planned = await plan(meeting, brief, framing, task);
  if (planned?.ask_first.trim() && !fed) return { question: planned.ask_first };
  const picked = planned?.seats.filter((name) => names.includes(name)) ?? [];
  const seated = method.pick?.(picked, size) ?? unique([...picked, ...names]).slice(0, size);
  // Solvers must get identical requests, so a role never holds the seat's name.
  return {
    text: planned?.frame ?? "",
    seats: seated.map((name) => ({ name, tier: "heavy", role: `Your way of thinking: ${method.pool[name]}` })),
  };
}
