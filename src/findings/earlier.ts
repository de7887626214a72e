import * as z from "zod";
import { grouped, paragraphs, tagged, withoutSeal } from "../common/tagged.ts";
import type { Meeting } from "../meeting/types.ts";
import { SECONDARY } from "../packet/file-filters.ts";
import { locate } from "../packet/locate.ts";
import type { Source } from "../packet/source.ts";
import type { Anchor, Finding, Settled } from "./finding.ts";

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

/** A file that the change itself added has no old path after a rename, so the quote is looked for in the others. */
async function follow(source: Source, { path, quote, line }: Finding): Promise<{ path: string; anchor?: Anchor }> {
  const { files } = source.packet;
  const place = await source.locate(path, quote, line);
  if (place.anchor || files.some((file) => file.path === place.path)) return place;
  const moved = files.find(({ hunks }) => locate({ text: undefined, hunks }, quote, line)?.side === "RIGHT");
  return moved ? source.locate(moved.path, quote, line) : place;
}

function describe(id: string, { path, title, text, quote, dismissal, anchor }: Finding): string {
  const now = anchor
    ? `Its code is ${anchor.side === "LEFT" ? "among the removed lines" : `now at line ${anchor.from}`}.`
    : "Its code has changed or gone.";
  return grouped("earlier_finding", [withoutSeal(`${title}\n${text}`), tagged("code", quote), now], {
    id,
    path,
    state: dismissal ? "dismissed" : "open",
  });
}

export type Earlier = {
  /** By the id that the chair sees. */
  findings: Map<string, Finding>;
  text: string;
  /** The fixes that the chair claims, as far as the change can have made them. */
  confirm(claimed: z.infer<typeof fixedField>): Settled[];
};

/** Earlier findings, for the chair, with where their code is now. */
export async function recall(meeting: Meeting, source: Source, all: Finding[]): Promise<Earlier> {
  const earlier = all.filter(({ fixed }) => !fixed);
  const { commit, parts } = source.packet;
  const places = await meeting.step("earlier", () => Promise.all(earlier.map((finding) => follow(source, finding))));
  const findings = new Map(
    earlier.map((finding, index): [string, Finding] => [`E${index + 1}`, { ...finding, ...places[index] }]),
  );

  // While a finding's own code stands, only new code can have fixed it: not a typo in the docs, and not a second look.
  function couldFix(finding: Finding, path: string): boolean {
    const isNewCode =
      parts.some(({ paths }) => paths.includes(path)) && (path === finding.path || !SECONDARY.test(path));
    return finding.commit !== commit && (finding.anchor?.side !== finding.side || isNewCode);
  }
  return {
    findings,
    text: paragraphs(...[...findings].map(([id, finding]) => describe(id, finding)), earlier.length > 0 && RULES),
    confirm: (claimed) =>
      claimed.flatMap(({ id, path, how }): Settled[] => {
        const finding = findings.get(id);
        return finding && couldFix(finding, path)
          ? [{ id: finding.id, how: "fixed", fix: { commit, path, how, quote: "", side: "RIGHT" } }]
          : [];
      }),
  };
}
