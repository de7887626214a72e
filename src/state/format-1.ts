import * as z from "zod";
import { type Finding, SEVERITIES } from "../findings/finding.ts";
import { type AnyRecord, side, statusRecord, verdictRecord } from "./schema.ts";

// The records of release 0.1.0, read as today's.

const finding = z
  .object({
    id: z.string(),
    run: z.string(),
    commit: z.string(),
    seat: z.string(),
    severity: z.enum(SEVERITIES),
    path: z.string(),
    line: z.number(),
    side,
    quote: z.string(),
    title: z.string(),
    text: z.string(),
    withdrawn: z.boolean().optional(),
  })
  .transform(({ id, withdrawn, ...kept }): Finding => {
    const conceded = { by: kept.seat, how: "conceded" as const, why: "", byAuthor: false, clears: true };
    return {
      ...kept,
      // Its id began with its run's, as its thread's marker still does.
      id: id.slice(kept.run.length + 1),
      fix: "",
      foundBy: [kept.seat],
      // Agreement was not recorded.
      panel: 0,
      dismissal: withdrawn ? conceded : undefined,
    };
  });

/** What it read is not carried over: nothing says that most seats read it, so it cannot pass a change. */
const verdict = verdictRecord
  .omit({ type: true, review: true })
  .extend({ findings: z.array(finding).optional() })
  .transform((record) => ({ ...record, type: "verdict" as const }));

const status = statusRecord
  .pick({ runs: true, earlierCents: true })
  .extend({
    quiet: z.array(verdict),
    standing: z.object({ at: z.string(), findings: z.array(finding) }).optional(),
  })
  .transform(({ standing, ...kept }) => ({ ...kept, type: "status" as const, since: "", copy: standing, named: [] }));

export const format1: z.ZodType<AnyRecord> = z.union([verdict, status]);
