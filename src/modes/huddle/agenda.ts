import * as z from "zod";
import { groupBy } from "../../common/lists.ts";
import { slug } from "../../common/names.ts";
import { paragraphs } from "../../common/tagged.ts";
import { capitalised } from "../../common/text.ts";
import { choice } from "../../meeting/answer-fields.ts";
import { shape } from "../../meeting/answer-schema.ts";
import type { Meeting } from "../../meeting/types.ts";
import { plan } from "../../rounds/chair.ts";
import { CHANGE_STANCES } from "../../rounds/stances.ts";
import type { Input } from "../mode.ts";
import { type Hat, SEQUENCES } from "./hats.ts";

const MAX_PLANNED = 5;
const GROUP_SIZE = 5;

/** These fill the seats that the planner leaves empty, or all of them if it fails. */
const STANDBY = [
  "Maintainer",
  "Site reliability engineer",
  "Product manager",
  "Security engineer",
  "Test engineer",
  "Support lead",
  "Data engineer",
  "Designer",
  "Finance partner",
  "Technical writer",
  "Compliance officer",
  "New team member",
  "Customer",
];

const agenda = shape({
  name: "submit_agenda",
  description: "The plan for a Six Thinking Hats meeting.",
  schema: z.object({
    subject: z.string().describe("The matter at hand, in one sentence."),
    lenses: z.array(
      z.object({
        name: z.string().describe("A profession, in one to three words."),
        why: z.string().describe("What it will see that the others will not, in a few words."),
      }),
    ),
    sequence: choice(
      ["moderate", "simple", "complex", "quick"],
      "moderate: most topics. simple: facts and risks settle it. complex: it needs much digging in the code. quick: only when a gut check is asked for.",
    ),
    options: z
      .array(z.string())
      .describe("If it is a choice, its two to five options, each in at most six words. Otherwise empty."),
    ask_first: z.string().describe('Only if there is nothing at all to go on, ask what to analyse. Nearly always "".'),
  }),
});

export type Lens = { name: string; why: string; group: number };
export type Agenda = {
  subject: string;
  mode: "solo" | "phased" | "team";
  lenses: Lens[];
  hats: Hat[];
  options: readonly string[];
  /** One call voices each sub-group. */
  grouped: boolean;
  turns: number;
};

export async function setAgenda(
  meeting: Meeting,
  { source: { packet }, flags, settings }: Input,
): Promise<Agenda | { question: string }> {
  const given = flags.mode === "solo" ? 1 : (flags.size ?? flags.lenses?.length);
  const settled = given === 1 || (flags.hats && flags.lenses && flags.lenses.length === given);
  const task = paragraphs(
    "Plan a meeting on the <topic>, or on the thread itself if there is none. Choose lenses: professions that bear on this very subject and will usefully disagree.",
    given
      ? `Choose exactly ${given}.`
      : "Choose three for most topics, one for a quick look, two for a plain opposition, and five when it cuts across functions.",
    flags.lenses && `These are already seated, so list them first: ${flags.lenses.join(", ")}.`,
  );
  const planned = settled ? undefined : await plan(meeting, packet.brief, agenda, task);
  if (planned?.ask_first.trim()) return { question: planned.ask_first };

  const size = given ?? Math.min(MAX_PLANNED, Math.max(planned?.lenses.length || 3, flags.mode ? 2 : 1));
  const unexplained = (name: string) => ({ name: capitalised(name), why: "" });
  const candidates = [
    ...(flags.lenses ?? []).map(unexplained),
    ...(planned?.lenses ?? []),
    ...STANDBY.map(unexplained),
  ];
  const distinct = [...groupBy(candidates, ({ name }) => slug(name))].filter(
    ([id]) => !["", "chair", "planner"].includes(id),
  );
  const groups = Math.ceil(size / GROUP_SIZE);
  const lenses = distinct.slice(0, size).map(([, same], index) => ({
    name: same[0]?.name.trim().slice(0, 60) ?? "",
    why: same.find(({ why }) => why)?.why ?? "",
    group: index % groups,
  }));
  const hats = (flags.hats as Hat[] | undefined) ?? SEQUENCES[planned?.sequence ?? "moderate"];
  const mode = size === 1 ? "solo" : flags.mode === "team" ? "team" : "phased";
  const listed = planned?.options ?? [];
  return {
    subject: planned?.subject ?? packet.topic,
    mode,
    lenses: size === 1 && !flags.lenses && !planned ? [] : lenses,
    hats,
    options: listed.length > 1 ? listed : packet.isChange ? CHANGE_STANCES : [],
    grouped: mode === "phased" && size * hats.length > settings.huddle.max_calls,
    turns: planned?.sequence === "complex" ? 5 : 2,
  };
}
