import * as z from "zod";
import { unique } from "../common/lists.ts";
import { grouped, paragraphs, tagged, withoutSeal } from "../common/tagged.ts";
import { clip } from "../common/text.ts";
import type { Meeting } from "../meeting/types.ts";
import { locate } from "../packet/locate.ts";
import type { Source } from "../packet/source.ts";
import { type Anchor, type Finding, type Fix, type Settled, weighs } from "./finding.ts";
import { verifyFix, withExemptLines } from "./fixes.ts";

/** Code that moved between two of this many changed files is not taken for a fix. */
const MAX_FILES_COMPARED = 180;
const MAX_EXEMPT_CHARS = 12_000;

export const fixedField = z
  .array(
    z.object({
      id: z.string(),
      path: z.string().describe("The file that holds the fix."),
      quote: z
        .string()
        .describe(
          "One to three lines of that file that make the fix, copied exactly, without numbers or marks: lines added since the finding, or, if the fix only deletes, the deleted ones.",
        ),
      how: z.string().describe("One sentence: what in the code fixes it."),
    }),
  )
  .describe("Each <earlier_finding> that you confirmed is fixed. Leave out any that you did not confirm.");

type ClaimedFix = z.infer<typeof fixedField>[number];

const RULES =
  "These are already posted. A <finding> about the same defect, however it is worded, is a duplicate of the earlier one. Changed code is not proof of a fix: check that the defect itself is gone, and has not only moved. If the faulty code was dropped from the change, quote that code.";

/** A file that the change itself added has no old path after a rename, so the quote is looked for in the others. */
async function follow(source: Source, { path, quote, line }: Finding): Promise<{ path: string; anchor?: Anchor }> {
  const { files } = source.packet;
  const place = await source.locate(path, quote, line);
  if (place.anchor || files.some((file) => file.path === place.path)) return place;
  const moved = files.find(({ hunks }) => locate({ text: undefined, hunks }, quote, line)?.side === "RIGHT");
  return moved ? source.locate(moved.path, quote, line) : place;
}

function whereNow(anchor: Anchor | undefined): string {
  if (!anchor) return "Its code has changed or gone.";
  return anchor.side === "LEFT" ? "Its code is among the removed lines." : `Its code is now at line ${anchor.from}.`;
}

function describe(label: string, { path, title, text, quote, dismissal, anchor }: Finding): string {
  const pieces = [withoutSeal(`${title}\n${text}`), tagged("code", quote), whereNow(anchor)];
  return grouped("earlier_finding", pieces, { id: label, path, state: dismissal ? "dismissed" : "open" });
}

/** No seat reads a lockfile, but a finding's fix can lie in one. */
function exemptDiffs({ packet: { exempt } }: Source): string[] {
  const edited = exempt.filter(({ hunks }) => hunks.length > 0).slice(0, 20);
  return edited.map(({ path, hunks }) => {
    const diff = hunks.flatMap(({ lines }) => lines).join("\n");
    return tagged("exempt_file", clip(diff, MAX_EXEMPT_CHARS / edited.length), { path });
  });
}

async function readFix(source: Source, finding: Finding, { path, quote, how }: ClaimedFix): Promise<Fix | undefined> {
  const { commit, files, exempt } = source.packet;
  const changed = files.flatMap((file) => [file.path, file.oldPath ?? file.path]).slice(0, MAX_FILES_COMPARED);
  const paths = unique([finding.path, path, ...changed]);
  // The fix is most likely in the latest push, but an earlier review may have overlooked it.
  const earlierCommits = unique([finding.openAt ?? finding.commit, finding.commit]).filter((each) => each !== commit);
  if (earlierCommits.length === 0) return undefined;
  const [atHead, ...versions] = await Promise.all(
    [commit, ...earlierCommits].map((each) => source.readMany(each, paths)),
  );
  const now = withExemptLines(atHead ?? new Map(), exempt);
  const claimed = { commit, path, quote, how };

  const known = versions.filter(({ size }) => size > 0);
  if (known.length > 0) return known.map((before) => verifyFix(finding, claimed, { before, now })).find(Boolean);

  // After a force-push the old commits may be gone. All that is known of them then is the finding's own code.
  const before = new Map([[finding.path, finding.side === "RIGHT" ? finding.quote : ""]]);
  return verifyFix(finding, { ...claimed, path: finding.path, quote: finding.quote }, { before, now });
}

export type Earlier = {
  /** By the id that the chair sees, each at the place where its code is now. */
  findings: Map<string, Finding>;
  text: string;
  /** The fixes that the chair claims, as far as the code bears them out. */
  confirm(claimed: ClaimedFix[]): Promise<Settled[]>;
};

/** The earlier findings that are not fixed, for the chair. */
export async function recallEarlier(meeting: Meeting, source: Source, all: Finding[]): Promise<Earlier> {
  const recorded = new Map(all.filter(({ fixed }) => !fixed).map((finding, index) => [`E${index + 1}`, finding]));
  const places = await meeting.step("earlier", () =>
    Promise.all([...recorded.values()].map((each) => follow(source, each))),
  );
  const findings = new Map([...recorded].map(([label, finding], index) => [label, { ...finding, ...places[index] }]));

  async function confirmOne(claimed: ClaimedFix): Promise<Settled[]> {
    const finding = recorded.get(claimed.id);
    const fix = finding && (await readFix(source, finding, claimed));
    return finding && fix ? [{ id: finding.id, how: "fixed", fix }] : [];
  }
  const confirmAll = async (claimed: ClaimedFix[]): Promise<Settled[]> =>
    (await Promise.all(claimed.map(confirmOne))).flat();

  const described = [...findings].map(([label, finding]) => describe(label, finding));
  const exempt = [...findings.values()].some(weighs) ? exemptDiffs(source) : [];
  return {
    findings,
    text: paragraphs(...described, ...exempt, findings.size > 0 && RULES),
    confirm: async (claimed) => (claimed.length > 0 ? meeting.step("fixes", () => confirmAll(claimed)) : []),
  };
}
