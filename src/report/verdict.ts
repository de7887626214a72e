import { groupBy } from "../common/lists.ts";
import { capitalised, count } from "../common/text.ts";
import type { Finding } from "../findings/finding.ts";
import { blindSpots, coverageLine, droppedSeats } from "./blind-spots.ts";
import { type Block, folded, type Inline, joined, md, section } from "./blocks.ts";
import { findingList } from "./finding-list.ts";
import { carriedList } from "./findings.ts";
import { footer } from "./footer.ts";
import { spoken } from "./markdown.ts";
import type { Dissent, Locator, Minutes, Report } from "./report.ts";
import { findingsLine } from "./standing.ts";

export type Layout = {
  /** Findings that have a review thread, so that the body only lists them. */
  threaded?: Finding[];
  locate?: Locator;
  /** Replaces the models, time and cost, for answers that those do not describe. */
  credit?: string;
  /** A reply in a review thread needs no heading. */
  inThread?: boolean;
};

/** What this run has to say, apart from where the change stands. */
function runLine({ outcome, failure, standing }: Report): string {
  if (!failure) return outcome?.headline ?? "";
  if (failure.cancelled) return "cancelled";
  if (!standing) return "not reviewed";
  return standing.state === "unreviewed" ? "" : "this run failed";
}

export function headline(report: Report): string {
  const state = report.standing ? findingsLine(report.standing) : "";
  return [runLine(report), state].filter(Boolean).join(" · ");
}

const dissentLine = ({ seat, words, fate, why }: Dissent): Inline =>
  why ? md`**${seat}:** ${words} *${capitalised(fate)}:* ${why}` : md`**${seat}:** ${words} *${capitalised(fate)}.*`;

/** A debate's concessions would bury the disagreement that is left, so they are folded under it. */
export function dissentLog(entries: Dissent[] = []): Block[] {
  const debated = entries.filter(({ fromDebate }) => fromDebate);
  return [
    { list: entries.filter(({ fromDebate }) => !fromDebate).map(dissentLine) },
    folded(`${count(debated.length, "point")} conceded or assigned in the debate`, { list: debated.map(dissentLine) }),
  ];
}

/** A position that is shown just above is not said again under Dissent. */
function withoutRepeat(entry: Dissent, shown: Minutes["said"]): Dissent {
  const said = shown.find(({ seat, tags, lead }) => seat === entry.seat && entry.words === `(${tags[0]}) ${lead}`);
  return said ? { ...entry, words: `says ${said.tags[0]?.replace(/\.$/, "")}, as above.` } : entry;
}

function roundsIn(blocks: Block[]): string[] {
  return blocks.flatMap((block) => {
    if (typeof block === "string") return [];
    if ("round" in block) return [block.round];
    return "blocks" in block ? roundsIn(block.blocks) : [];
  });
}

/** What was said and concluded. A run that failed still shows its first round. */
function deliberation({ outcome, minutes }: Report): Block[] {
  if (!outcome) return minutes.said.slice(0, 1).map(({ round }) => section(round, { round }));
  const placed = roundsIn(outcome.blocks);
  const shown = minutes.said.filter(({ round }) => placed.includes(round));
  const dissent = (outcome.dissent ?? []).map((entry) => withoutRepeat(entry, shown));
  const blocks = [...outcome.blocks, section("Dissent", ...dissentLog(dissent))];
  return [...(outcome.calm ? [folded("Positions and dissent", ...blocks)] : blocks), ...(outcome.closing ?? [])];
}

/** The verdict, and an appendix with the raw words of every round that the mode did not place. */
export function verdict(report: Report, layout: Layout = {}): { body: Block[]; appendix: Block[] } {
  const { outcome, failure, minutes, coverage } = report;
  const main = deliberation(report);
  const placed = roundsIn(main);
  const unplaced = minutes.said.filter(({ round }) => !placed.includes(round));
  const summary = [outcome?.tally ?? "", coverage ? coverageLine(coverage) : ""];
  return {
    body: [
      layout.inThread ? "" : md`## ${report.title}: ${headline(report)}`,
      joined(summary.filter(Boolean), " · "),
      failure ? md`${failure.cause} ${failure.fix}` : "",
      droppedSeats(minutes),
      ...(outcome?.lead ?? []),
      ...findingList(report.findings, layout.threaded, layout.locate),
      section("From earlier reviews", carriedList(coverage ? report.earlier : [])),
      ...main,
      ...blindSpots(report),
      footer(report, layout.credit),
    ],
    appendix: [...groupBy(unplaced, ({ round }) => round)].map(([round, said]) =>
      folded(round, ...said.flatMap((words) => spoken(words))),
    ),
  };
}
