import * as z from "zod";
import { unique } from "../../common/lists.ts";
import { paragraphs, tagged } from "../../common/tagged.ts";
import { choice } from "../../meeting/answer-fields.ts";
import { shape } from "../../meeting/answer-schema.ts";
import type { Meeting, Seat } from "../../meeting/types.ts";
import { plan } from "../../rounds/chair.ts";
import type { Method } from "./method.ts";
import { MAX_CHAIN, METHODS, type MethodName } from "./methods.ts";

const askFirst = (when: string) =>
  z.string().describe(`Only ${when}, the one question to ask the person. Otherwise "".`);

const approach = shape({
  name: "submit_approach",
  description: "The method that suits this question.",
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
  const task = `Choose the method for the <topic>, or for the conversation itself if there is none.\n${menu.join("\n")}`;
  const chosen = await plan(meeting, brief, approach, task);
  if (!chosen) return { chain: ["analyze"], why: "The default, since the call that chooses a method failed." };
  const question = chosen.ask_first.trim();
  if (question || chosen.methods.length === 0) return { question: question || "What kind of help do you need?" };
  return { chain: unique(chosen.methods).slice(0, MAX_CHAIN), why: chosen.why };
}

const framing = shape({
  name: "submit_frame",
  description: "The frame that every seat will get.",
  schema: z.object({
    frame: z.string().describe("At most 120 words. It hints at no answer."),
    seats: z.array(z.string()).describe("Exact names from the pool, the best first."),
    ask_first: askFirst("if there is nothing to go on, or this method cannot help"),
  }),
});

function seatsOf({ pool, pick }: Method, size: number, suggested: string[]): Seat[] {
  const names = Object.keys(pool);
  const picked = suggested.filter((name) => names.includes(name));
  const seated = pick?.(picked, size) ?? unique([...picked, ...names]).slice(0, size);
  // Solvers must get identical requests, so a role never holds the seat's name.
  return seated.map((name) => ({ name, tier: "heavy", role: `Your approach: ${pool[name]}` }));
}

/** Only the first method of a chain may ask back: a later one has the `handoff` to go on. */
export async function planFrame(
  meeting: Meeting,
  method: Method,
  brief: string,
  handoff: string,
  askedSize = method.size,
): Promise<{ frame: string; seats: Seat[] } | { question: string }> {
  const [least, most] = method.sizes;
  const size = Math.min(most, Math.max(least, askedSize));
  const subject = handoff
    ? "the <earlier_result>, in the light of the conversation"
    : "the <topic>, or the conversation itself if there is none";
  const task = paragraphs(
    tagged("earlier_result", handoff),
    `Frame ${subject}. State ${method.frame}`,
    `The pool, of which ${size} will sit: ${Object.keys(method.pool).join(", ")}.`,
  );
  const planned = await plan(meeting, brief, framing, task);
  if (planned?.ask_first.trim() && !handoff) return { question: planned.ask_first };
  return { frame: planned?.frame ?? "", seats: seatsOf(method, size, planned?.seats ?? []) };
}
