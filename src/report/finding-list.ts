import { capitalised, count } from "../common/text.ts";
import { type Finding, FOLDS } from "../findings/finding.ts";
import { type Block, folded, type Inline, joined, type Line, md, section } from "./blocks.ts";
import { agreementOn, detailsOf } from "./findings.ts";
import type { Locator } from "./report.ts";
import { bySeverity } from "./standing.ts";

const FOLD_TITLES: Record<(typeof FOLDS)[number], (findings: Finding[]) => string> = {
  "one seat": ({ length }) => `${length} more, ${length > 1 ? "each " : ""}raised by one seat`,
  "not worth a thread": ({ length }) => count(length, "minor point"),
  "there before": (findings) => `There before this change: ${bySeverity(findings)}`,
  "dismissed before": (findings) => `Dismissed before: ${bySeverity(findings)}`,
  "another base": (findings) => `Not in the change against this base: ${bySeverity(findings)}`,
  "quote not found": (findings) => `Unverified, as the quoted code was not found: ${bySeverity(findings)}`,
};

/** The title and the place. Where the place can be linked, the title carries the link. */
function titleAndPlace(finding: Finding, locate: Locator | undefined): Inline[] {
  const { title, path, anchor } = finding;
  if (!anchor) return [title, md`${{ code: path }} (quote not found)`];
  const plain = { code: `${path}:${anchor.from}` };
  const place = locate?.(finding) ?? (anchor.side === "LEFT" ? md`${plain} (removed)` : plain);
  return typeof place === "object" && "url" in place ? [{ text: title, url: place.url }, plain] : [title, place];
}

function lineOf(finding: Finding, locate: Locator | undefined): Line {
  const pieces = [
    md`**${capitalised(finding.severity)}**`,
    ...titleAndPlace(finding, locate),
    agreementOn(finding),
    finding.check ? "" : "not checked by the chair",
    md`id ${{ code: finding.id }}`,
  ];
  return joined(pieces.filter(Boolean), " · ");
}

/** A run's findings in the verdict: those to act on, worst first, and then the rest, folded. */
export function findingList(findings: Finding[], threaded: Finding[] = [], locate?: Locator): Block[] {
  const inFull = (some: Finding[]): Block[] => some.flatMap((each) => [lineOf(each, locate), ...detailsOf(each)]);
  const unfolded = findings.filter((finding) => !finding.folded);
  const nits = unfolded.filter(({ severity }) => severity === "nit");
  const toFix = unfolded.filter(({ severity }) => severity !== "nit");
  const threadless = toFix.filter((finding) => !threaded.includes(finding));
  const concerns = threadless.filter(({ severity }) => severity === "concern");
  const listed: Block[] = [
    { list: toFix.map((finding) => lineOf(finding, locate)), style: "numbers" },
    section("Blockers with no thread", ...inFull(threadless.filter(({ severity }) => severity === "blocker"))),
    folded(`With no thread: ${bySeverity(concerns)}`, ...inFull(concerns)),
  ];
  const folds = FOLDS.map((reason) => {
    const group = findings.filter((finding) => finding.folded === reason);
    return folded(FOLD_TITLES[reason](group), ...inFull(group));
  });
  return [...(threaded.length > 0 ? listed : inFull(toFix)), folded(bySeverity(nits), ...inFull(nits)), ...folds];
}
