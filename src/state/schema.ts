import * as z from "zod";
import { FOLDS, SEVERITIES } from "../findings/finding.ts";

// Stored records must open in every later release. Add optional fields freely; any other change is a new format.

export const side = z.enum(["LEFT", "RIGHT"]);
const unread = z.object({ path: z.string(), why: z.string() });

const finding = z.object({
  id: z.string(),
  severity: z.enum(SEVERITIES),
  path: z.string(),
  line: z.number(),
  side,
  quote: z.string(),
  title: z.string(),
  text: z.string(),
  fix: z.string(),
  seat: z.string(),
  foundBy: z.array(z.string()),
  panel: z.number(),
  folded: z.enum(FOLDS).optional(),
  commit: z.string(),
  run: z.string().optional(),
  at: z.string().optional(),
  baseBranch: z.string().optional(),
  onChangedLines: z.boolean().optional(),
  openAt: z.string().optional(),
  fixed: z
    .object({
      commit: z.string(),
      path: z.string(),
      quote: z.string(),
      side,
      how: z.string(),
      timesBefore: z.number(),
      ownTimes: z.number(),
      undoneWhen: z.array(z.record(z.string(), z.string())).optional(),
    })
    .optional(),
  dismissal: z
    .object({
      by: z.string(),
      how: z.enum(["command", "resolved", "thumbs down", "conceded"]),
      why: z.string(),
      byAuthor: z.boolean(),
      clears: z.boolean(),
    })
    .optional(),
});

/** A pull request at one moment: its head, and the branch that it would merge into. */
const revision = z.object({ commit: z.string(), baseBranch: z.string() });

/** What one run read. */
const review = revision.extend({
  fingerprints: z.record(z.string(), z.array(z.string())),
  /** Changes when the exempt files do, since a fix can lie in a lockfile. */
  exemptPrint: z.string(),
  unread: z.array(unread),
  /** Someone chose its topic or a weaker panel, so it cannot pass the change. */
  steered: z.boolean(),
  /** What most seats, or the chair, hold against it that is no finding. */
  objection: z.string().optional(),
});

export const verdictRecord = z.object({
  type: z.literal("verdict"),
  run: z.string(),
  mode: z.string(),
  at: z.string(),
  commit: z.string().optional(),
  cents: z.number(),
  end: z.enum(["verdict", "idle", "failed", "cancelled"]),
  /** Digests of the topic, and of all in the command that decides what is looked for. */
  topic: z.string(),
  kind: z.string(),
  dissent: z.array(
    z.object({
      seat: z.string(),
      words: z.string(),
      fate: z.string(),
      why: z.string(),
      fromDebate: z.boolean().optional(),
    }),
  ),
  stands: z.array(z.object({ seat: z.string(), stance: z.string(), position: z.string() })).optional(),
  /** Every finding of the pull request, as it is after this run. */
  findings: z.array(finding).optional(),
  review: review.optional(),
  /** The mode's own. */
  state: z.unknown().optional(),
});

const acceptance = revision.extend({ by: z.string() });

/** The answer to `--dismiss`. */
const dismissalRecord = z.object({
  type: z.literal("dismissal"),
  at: z.string(),
  findings: z.array(finding),
  accepted: acceptance.optional(),
});

const spending = z.object({
  run: z.string(),
  at: z.string(),
  auto: z.boolean(),
  cents: z.number(),
  capCents: z.number(),
  ended: z.boolean(),
});

export const statusRecord = z.object({
  type: z.literal("status"),
  /** When this status comment was begun. What happened before may have been deleted with the last one. */
  since: z.string(),
  runs: z.array(spending),
  /** What the runs that no longer fit in `runs` spent. */
  earlierCents: z.number(),
  /** The latest verdict that was posted nowhere else, for each kind of command. */
  quiet: z.array(verdictRecord),
  /** A second copy of the findings, since a verdict can be edited or lose a page. */
  copy: z.object({ at: z.string(), findings: z.array(finding) }).optional(),
  /** The latest revisions that Council has told people about, oldest first. */
  named: z.array(revision.extend({ at: z.string(), lastCommentId: z.number() })),
});

export const anyRecord = z.discriminatedUnion("type", [verdictRecord, dismissalRecord, statusRecord]);

export type Revision = z.infer<typeof revision>;
export type Review = z.infer<typeof review>;
export type Acceptance = z.infer<typeof acceptance>;
export type Spending = z.infer<typeof spending>;
export type VerdictRecord = z.infer<typeof verdictRecord>;
export type DismissalRecord = z.infer<typeof dismissalRecord>;
export type StatusRecord = z.infer<typeof statusRecord>;
export type AnyRecord = z.infer<typeof anyRecord>;
