import * as z from "zod";
import { choice } from "../../meeting/answer-fields.ts";
import type { Past } from "../mode.ts";

/** The chair's wish for one pull request. */
export const ProposedStep = z.object({
  number: z.int(),
  kind: choice(["other", "refactor", "addition"]),
  action: z.string().describe("Its owner's next move, within work that it already owns, in at most 15 words."),
});
export type ProposedStep = z.infer<typeof ProposedStep>;

const Step = z.object({
  number: z.int(),
  title: z.string(),
  owner: z.string(),
  action: z.string(),
  /** What must land first, and why. */
  after: z.array(z.object({ number: z.int(), why: z.string() })),
  overlaps: z.array(z.object({ other: z.int(), region: z.string() })),
  troubles: z.array(z.string()),
  hold: z.enum(["deadlock", "unknown"]).optional(),
});
export type Step = z.infer<typeof Step>;

const Roster = z.object({
  stage: z.literal("roster"),
  focus: z.string(),
  numbers: z.array(z.int()),
  skipped: z.array(z.int()),
});
export type Roster = z.infer<typeof Roster>;

const Path = z.object({
  stage: z.literal("path"),
  /** Names the comments that this huddle posts, so that none is posted twice. */
  id: z.string(),
  steps: z.array(Step),
  proposed: z.array(ProposedStep),
  /** Digests of the comments that were already weighed. */
  heard: z.array(z.string()),
  /** The pull requests that were told to go. */
  sent: z.array(z.int()),
});
export type Path = z.infer<typeof Path>;

const State = z.discriminatedUnion("stage", [Roster, Path]);
export type State = z.infer<typeof State>;

/** A state that cannot be read counts as none, so that no yes can approve it. */
export const stateOf = (past: Past | undefined): State | undefined => State.safeParse(past?.state).data;
