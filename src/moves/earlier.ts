import * as z from "zod";
import { paragraphs, tagged } from "../common/tagged.ts";
import type { Meeting } from "../meeting/types.ts";
import { locate } from "../packet/locate.ts";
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

/** An earlier finding at the place where its code is now, if that is anywhere. */
export type Placed = Tracked & { anchor?: Anchor };

/** A file that the change itself added has no old path after a rename, so the quote is looked for in the others. */
async function follow(source: Source, { path, quote, line }: Tracked): Promise<{ path: string; anchor?: Anchor }> {
  const { files } = source.packet;
  const place = await source.locate(path, quote, line);
  if (place.anchor || files.some((file) => file.path === place.path)) return place;
  const moved = files.find(({ hunks }) => locate({ text: undefined, hunks }, quote, line)?.side === "RIGHT");
  return moved ? source.locate(moved.path, quote, line) : place;
}

function describe(id: string, { path, title, text, quote, dismissedBy, anchor }: Placed): string {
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
  findings: Map<string, Placed>;
  text: string;
  /** The fixes that the chair claims, as far as the change can have made them. */
  confirm(claimed: z.infer<typeof fixedField>): Settled[];
};

/** Earlier findings, for the chair, with where their code is now. */
export async function recall(meeting: Meeting, source: Source, standing: Tracked[]): Promise<Earlier> {
  const { commit, parts } = source.packet;
  const places = await meeting.step("earlier", () => Promise.all(standing.map((finding) => follow(source, finding))));
  const findings = new Map(
    standing.map((finding, index): [string, Placed] => [`E${index + 1}`, { ...finding, ...places[index] }]),
  );

  // While a finding's own code stands, only new code can have fixed it: not a typo in the docs, and not a second look.
  function couldFix(finding: Placed, path: string): boolean {
    const isNewCode =
      parts.some(({ paths }) => paths.includes(path)) && (path === finding.path || !SECONDARY.test(path));
    return finding.commit !== commit && (finding.anchor?.side !== finding.side || isNewCode);
  }
  return {
    findings,
    text: paragraphs(...[...findings].map(([id, finding]) => describe(id, finding)), standing.length > 0 && RULES),
    confirm: (claimed) =>
      claimed.flatMap(({ id, path, how }): Settled[] => {
        const finding = findings.get(id);
        return finding && couldFix(finding, path) ? [{ id: finding.id, how: "fixed", why: how }] : [];
      }),
  };
}
