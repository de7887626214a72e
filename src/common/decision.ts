import * as z from "zod";

/** The label of an issue on which a decision was recorded. */
export const DECIDED_LABEL = "decided";

/** What the record of a `--decided` run keeps, for later reviews to be held to. */
export const DecisionState = z.object({
  /** The whole record as Markdown. Release 0.1.0 stored nothing else. */
  decision: z.string(),
  title: z.string(),
  /** The decision, in the decider's own words. */
  text: z.string(),
  by: z.string(),
  /** Whether they had write access then. When it is missing, GitHub is asked whether they have it now. */
  byWriter: z.boolean().optional(),
  /** Each as "Seat: their words". */
  dissent: z.array(z.string()),
  reopen: z.array(z.string()),
  /** The ids of the precedents that it replaces, such as `decision-12` or `adr-7`. */
  supersedes: z.array(z.string()),
});

export type DecisionState = z.infer<typeof DecisionState>;
