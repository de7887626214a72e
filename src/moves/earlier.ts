import * as z from "zod";
import { paragraphs, tagged } from "../common/tagged.ts";
import type { Meeting } from "../meeting/types.ts";
import type { Source } from "../packet/source.ts";
import { SECONDARY } from "../packet/triage.ts";
import type { Anchor, Settled, Tracked } from "../report/report.ts";

export const fixedField = z
  .array(
    z.object({
      id: z.string(),
      path: z.string().describe("The file that holds the fix."),
      how: z.string().describe("One sentence: what in the code fixes it."),
    }),
  )
  .describe("Each <earlier_finding> that you confirmed is fixed. Leave out any that you did not confirm.");

const RULES =
  "These are already posted. A <finding> about the same defect, however it is worded, is a duplicate of the earlier one. Changed code is not proof of a fix: check that the defect itself is gone.";

function describe(id: string, { path, title, text, quote, dismissedBy }: Tracked, anchor: Anchor | undefined): string {
  const now = anchor
    ? `Its code is ${anchor.side === "LEFT" ? "among the removed lines" : `now at line ${anchor.from}`}.`
    : "Its code has changed or gone.";
  return tagged("earlier_finding", [title, text, tagged("code", quote), now].join("\n"), {
    id,
    path,
    state: dismissedBy ? "dismissed" : "open",
  });
}

export type Earlier = {
  /** By the id that the chair sees. */
  findings: Map<string, Tracked>;
  text: string;
  /** The fixes that the chair claims, as far as the change can have made them. */
  confirm(claimed: z.infer<typeof fixedField>): Settled[];
};

/** Earlier findings, for the chair, with where their code is now. */
export async function recall(meeting: Meeting, source: Source, standing: Tracked[]): Promise<Earlier> {
  const { commit, parts } = source.packet;
  const findings = new Map(standing.map((finding, index) => [`E${index + 1}`, finding]));
  const places = await meeting.step("earlier", () =>
    Promise.all(standing.map(({ path, quote, line }) => source.locate(path, quote, line))),
  );
  const anchorOf = (finding: Tracked): Anchor | undefined => places[standing.indexOf(finding)]?.anchor;

  // While a finding's own code stands, only new code can have fixed it: not a typo in the docs, and not a second look.
  function couldFix(finding: Tracked, path: string): boolean {
    const isNewCode =
      parts.some(({ paths }) => paths.includes(path)) && (path === finding.path || !SECONDARY.test(path));
    return finding.commit !== commit && (anchorOf(finding)?.side !== finding.side || isNewCode);
  }
  return {
    findings,
    text: paragraphs(
      ...[...findings].map(([id, finding]) => describe(id, finding, anchorOf(finding))),
      standing.length > 0 && RULES,
    ),
    confirm: (claimed) =>
      claimed.flatMap(({ id, path, how }): Settled[] => {
        const finding = findings.get(id);
        return finding && couldFix(finding, path) ? [{ id: finding.id, how: "fixed", why: how }] : [];
      }),
  };
}
