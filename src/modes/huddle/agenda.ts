import * as z from "zod";
import { paragraphs } from "../../common/tagged.ts";
import { choice } from "../../meeting/answer-fields.ts";
import { type AnswerOf, shape } from "../../meeting/answer-schema.ts";
import type { Meeting } from "../../meeting/types.ts";
import { plan } from "../../rounds/chair.ts";
import { CHANGE_STANCES } from "../../rounds/stances.ts";
import type { Input } from "../mode.ts";
import { type Hat, SEQUENCES } from "./hats.ts";
import { chooseLenses, type Lens } from "./lenses.ts";

const USUAL_SIZE = 3;
const MAX_PLANNED = 5;

const agenda = shape({
  name: "submit_agenda",
  description: "The plan for the meeting.",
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

export type HuddleFlag = "size" | "hats" | "lenses" | "mode";

type Flags = Input<HuddleFlag>["flags"];
type Planned = AnswerOf<typeof agenda>;

export type Agenda = {
  subject: string;
  isChange: boolean;
  mode: "solo" | "phased" | "team";
  lenses: Lens[];
  hats: Hat[];
  options: readonly string[];
  /** One call voices each sub-group. */
  inSubGroups: boolean;
  turns: number;
  graceMs: number;
};

const askedSize = ({ mode, size, lenses }: Flags): number | undefined =>
  mode === "solo" ? 1 : (size ?? lenses?.length);

function needsPlanner(flags: Flags): boolean {
  const size = askedSize(flags);
  const namesEverything = flags.hats && flags.lenses && flags.lenses.length === size;
  return size !== 1 && !namesEverything;
}

function plannerTask(flags: Flags): string {
  const size = askedSize(flags);
  return paragraphs(
    "Plan a Six Thinking Hats meeting on the <topic>, or on the conversation itself if there is none. Choose lenses: professions that bear on this very subject and will usefully disagree.",
    size
      ? `Choose exactly ${size}.`
      : "Choose three for most topics, one for a quick look, two for a plain opposition, and five when it cuts across functions.",
    flags.lenses && `These are already seated, so list them first: ${flags.lenses.join(", ")}.`,
  );
}

function sizeOf(flags: Flags, planned: Planned | undefined): number {
  const least = flags.mode ? 2 : 1;
  return askedSize(flags) ?? Math.min(MAX_PLANNED, Math.max(least, planned?.lenses.length || USUAL_SIZE));
}

function modeOf(flags: Flags, size: number): Agenda["mode"] {
  if (size === 1) return "solo";
  return flags.mode === "team" ? "team" : "phased";
}

function optionsOf(planned: Planned | undefined, isChange: boolean): readonly string[] {
  if (planned && planned.options.length > 1) return planned.options;
  return isChange ? CHANGE_STANCES : [];
}

/** The flags win over the planner, and defaults fill what both leave open. */
export async function setAgenda(
  meeting: Meeting,
  { source: { packet }, flags, settings }: Input<HuddleFlag>,
): Promise<Agenda | { question: string }> {
  const planned = needsPlanner(flags) ? await plan(meeting, packet.brief, agenda, plannerTask(flags)) : undefined;
  if (planned?.ask_first.trim()) return { question: planned.ask_first };

  const size = sizeOf(flags, planned);
  const mode = modeOf(flags, size);
  const hats = (flags.hats as Hat[] | undefined) ?? SEQUENCES[planned?.sequence ?? "moderate"];
  const hasNoLens = mode === "solo" && !flags.lenses && !planned;
  return {
    subject: planned?.subject ?? packet.topic,
    isChange: packet.isChange,
    mode,
    lenses: hasNoLens ? [] : chooseLenses(size, flags.lenses ?? [], planned?.lenses ?? []),
    hats,
    options: optionsOf(planned, packet.isChange),
    inSubGroups: mode === "phased" && size * hats.length > settings.huddle.max_calls,
    turns: planned?.sequence === "complex" ? 5 : 2,
    graceMs: settings.huddle.grace_seconds * 1000,
  };
}
