import * as z from "zod";
import { getOrCreate } from "../../common/get-or-create.ts";
import { slug } from "../../common/names.ts";
import { paragraphs, tagged } from "../../common/tagged.ts";
import type { Tool } from "../../meeting/answer-schema.ts";
import type { Meeting, Seat } from "../../meeting/types.ts";
import { type Block, labelled, md } from "../../report/blocks.ts";
import { guidance, LEAD } from "./answers.ts";
import type { Plan } from "./split.ts";

const MAX_QUESTIONS = 2;

type Entry = { key: string; from: string; kind: "note" | "message" | "decision"; to?: string; text: string };

const short = z.string().trim().min(1).max(800);
const schemas = {
  note: z.object({ text: short.describe("One discovery, with file:line, in at most 50 words.") }),
  message: z.object({
    to: z.string().describe('A member\'s name, or "lead".'),
    text: short.describe("At most 40 words. Point to the whiteboard for detail."),
  }),
};

/** What the team shares. An entry is always filed under the seat that wrote it. */
export class Whiteboard {
  #entries: Entry[] = [];
  #seen = new Map<string, Set<string>>();
  readonly #plan: Plan;
  #room?: Meeting;

  readonly tools = [
    {
      name: "write_note",
      description:
        "Members only: add a discovery to your section of the whiteboard. The others see it before their next turn.",
      schema: schemas.note,
      replayed: true,
      run: ({ text }, { seat, key }) => this.#add({ key, from: seat, kind: "note", text }),
    } satisfies Tool<z.infer<typeof schemas.note>>,
    {
      name: "send_message",
      description: "Members only: send a short message to one peer, or ask the lead for a decision on scope.",
      schema: schemas.message,
      replayed: true,
      run: ({ to, text }, { seat, key }) =>
        slug(to) === "lead" ? this.#askLead(seat, text, key) : this.#send(seat, to, text, key),
    } satisfies Tool<z.infer<typeof schemas.message>>,
  ] as Tool[];

  constructor(plan: Plan) {
    this.#plan = plan;
  }

  /** A room is made with the board's tools, so the board learns of it afterwards. */
  open(room: Meeting): void {
    this.#room = room;
    room.progress("whiteboard", ...this.blocks());
  }

  /** What this member has not seen yet. Timing decides that, so it is a step. */
  async news({ name }: Seat, key: string): Promise<string> {
    const seen = getOrCreate(this.#seen, name, () => new Set<string>());
    const unseen = (): Entry[] =>
      this.#entries.filter(({ key, from, to }) => from !== name && (!to || to === name) && !seen.has(key));
    const fresh = (await this.#room?.step(key, unseen)) ?? [];
    for (const entry of fresh) seen.add(entry.key);
    return paragraphs(
      ...fresh.map(({ kind, text, from }) => tagged(kind, text, { from: kind === "decision" ? "Lead" : from })),
    );
  }

  blocks(): Block[] {
    const written = (test: (entry: Entry) => boolean) =>
      this.#entries
        .filter(test)
        .sort((a, b) => a.key.localeCompare(b.key, "en", { numeric: true }))
        .map(({ to, text }) => (to ? md`To ${to}: ${text}` : text));
    const decisions = written(({ kind }) => kind === "decision");
    return [
      labelled("Mission", this.#plan.mission),
      ...(decisions.length ? [md`**Decisions**`, { list: decisions }] : []),
      ...this.#plan.members.flatMap(({ name, tasks }) => [
        md`**${name}**`,
        { list: tasks, style: "numbers" as const },
        { list: written(({ from, kind }) => from === name && kind !== "decision") },
      ]),
    ];
  }

  #add(entry: Entry): string {
    if (!this.#plan.members.some(({ name }) => name === entry.from))
      throw new Error("Only members write on the whiteboard.");
    this.#entries.push(entry);
    this.#room?.progress("whiteboard", ...this.blocks());
    return "Done.";
  }

  #send(from: string, typed: string, text: string, key: string): string {
    const to = this.#plan.members.find(({ name }) => name !== from && slug(name) === slug(typed))?.name;
    if (!to) throw new Error("There is no such peer.");
    return this.#add({ key, from, kind: "message", to, text });
  }

  async #askLead(from: string, question: string, key: string): Promise<string> {
    const asked = this.#entries.filter((entry) => entry.from === from && entry.to === LEAD.name).length;
    if (asked >= MAX_QUESTIONS)
      throw new Error("You have used your questions to the lead. Put this one in your report.");
    this.#add({ key, from, kind: "message", to: LEAD.name, text: question });
    const prompt = (): string =>
      paragraphs(
        tagged("plan", JSON.stringify(this.#plan)),
        tagged("message", question, { from }),
        "Answer this member.",
      );
    const lead = await this.#room?.ask(key, LEAD, { round: "A member's question", shape: guidance, prompt, turns: 0 });
    if (!lead) throw new Error("The lead did not answer.");
    const { decision } = lead.answer;
    this.#add({ key: `${key}/answer`, from, kind: "decision", text: decision });
    return decision;
  }
}
