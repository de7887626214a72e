import { groupBy, unique } from "../common/lists.ts";
import { capitalised, count, dollars } from "../common/text.ts";
import type { Finding } from "../findings/finding.ts";
import { type Block, folded, type Inline, joined, type Line, md, section } from "./blocks.ts";
import { carriedList, counted, grounded, inBody, openFindings } from "./findings.ts";
import { spoken } from "./markdown.ts";
import type { Coverage, Dissent, Locator, Minutes, Report, Unread } from "./report.ts";

const MAX_NAMED_SEATS = 13;

export type Layout = {
  /** Findings that have a review thread, and so stay out of the body. */
  threaded?: Finding[];
  locate?: Locator;
  /** Replaces the models, time and cost, for answers that those do not describe. */
  credit?: string;
  /** A reply in a review thread needs no heading. */
  inThread?: boolean;
};

export function headline(report: Report): string {
  const findings = report.coverage ? counted(openFindings(report)) : "";
  if (report.failure) return report.failure.cancelled ? "cancelled" : "not reviewed";
  const unread = report.coverage?.unread.length;
  const said =
    report.outcome?.headline ?? (findings ? "" : report.findings.length ? "no verified findings" : "no findings");
  return [said, findings, unread && `${count(unread, "file")} not read`].filter(Boolean).join(" · ");
}

function coverageLine({ commit, since, read, unread, leftOut }: Coverage): Inline {
  const at = { code: commit.slice(0, 7) };
  const files = read + unread.length;
  if (files === 0) return leftOut.length ? md`no file to read at ${at}` : md`with the code at ${at}`;
  const share = unread.length
    ? `${read} of ${count(files, "file")}`
    : `${read > 1 ? "all " : ""}${count(read, "file")}`;
  return since ? md`read ${share} changed from ${{ code: since.slice(0, 7) }} to ${at}` : md`read ${share} at ${at}`;
}

function voices({ seats }: Minutes): string {
  const voters = seats.filter(({ votes }) => votes);
  return voters.length ? `${voters.filter(({ heard }) => heard).length} of ${count(voters.length, "voice")}` : "";
}

function dropped(minutes: Minutes): Block {
  const gaps = minutes.gaps.filter(({ kind }) => kind === "dropped");
  const heard = new Set(minutes.said.map(({ seat }) => seat));
  const lines = gaps.map(({ seat, round, why }) => `${seat} dropped${heard.has(seat) ? ` in ${round}` : ""}: ${why}.`);
  return gaps.length ? md`${voices(minutes) && md`**${voices(minutes)}.**`} ${joined(unique(lines), " ")}` : "";
}

function councilLine({ minutes, outcome, seconds }: Report, credit: string | undefined): Line {
  const seated = [...groupBy(minutes.seats, ({ model }) => model)].map(([model, seats]) => {
    const names =
      seats.length > MAX_NAMED_SEATS ? count(seats.length, "seat") : seats.map(({ name }) => name).join(", ");
    return credit ? names : `${names} (${model})`;
  });
  const bill = credit ?? `${Math.max(1, Math.round(seconds))} s · ${dollars(minutes.cents)}`;
  const caveat =
    minutes.said.length > 1
      ? "One model family in several roles: input for your decision, not an independent panel."
      : "";
  return md`<sub>${joined([...seated, outcome?.method ?? "", voices(minutes), bill, caveat].filter(Boolean), " · ")}</sub>`;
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

const fileList = (title: string, files: Unread[] = []): Block =>
  folded(`${title}: ${count(files.length, "file")}`, {
    list: files.map(({ path, why }) => md`${{ code: path }}: ${why}`),
  });

function blindSpots({ coverage, minutes }: Report): Block[] {
  const calls = minutes.gaps.filter(({ kind }) => kind === "tool");
  return [
    fileList("Not read", coverage?.unread),
    fileList("Left out", coverage?.leftOut),
    folded(`Could not look: ${count(calls.length, "tool call")}`, {
      list: calls.map(({ seat, why }) => md`**${seat}:** ${why}`),
    }),
  ];
}

const atLine: Locator = ({ path, anchor }) => ({ code: anchor ? `${path}:${anchor.from}` : path });

function findingBlocks(report: Report, { threaded, locate = atLine }: Layout): Block[] {
  const rest = grounded(report).filter((finding) => !threaded?.includes(finding));
  // Beside threads, only blockers stay unfolded.
  const shown = rest.filter(({ severity }) => (threaded?.length ? severity === "blocker" : severity !== "nit"));
  const more = rest.filter((finding) => !shown.includes(finding));
  const unverified = report.findings.filter(({ anchor }) => !anchor);
  return [
    section("Findings", ...shown.flatMap((finding) => inBody(finding, locate(finding)))),
    folded(`Also found: ${counted(more)}`, ...more.flatMap((finding) => inBody(finding, locate(finding)))),
    folded(
      `Unverified, as the quoted code was not found: ${counted(unverified)}`,
      ...unverified.flatMap((finding) => inBody(finding, atLine(finding))),
    ),
    section("From earlier reviews", carriedList(report.coverage ? report.earlier : [])),
  ];
}

const roundsIn = (blocks: Block[]): string[] =>
  blocks.flatMap((block) => {
    if (typeof block === "string") return [];
    return "round" in block ? [block.round] : "blocks" in block ? roundsIn(block.blocks) : [];
  });

/** The verdict, and an appendix with the raw words of every round that the mode did not place. */
export function verdict(report: Report, layout: Layout = {}): { body: Block[]; appendix: Block[] } {
  const { outcome, failure, minutes, coverage } = report;
  const rounds = groupBy(minutes.said, ({ round }) => round);
  const dissent = section("Dissent", ...dissentLog(outcome?.dissent));
  const main = outcome
    ? [...outcome.blocks, dissent, ...(outcome.closing ?? [])]
    : [...rounds.keys()].slice(0, 1).map((round) => section(round, { round }));
  const placed = roundsIn(main);
  const summary = [outcome?.tally, coverage && coverageLine(coverage)].filter((part) => !!part) as Inline[];
  return {
    body: [
      layout.inThread ? "" : md`## ${report.title}: ${headline(report)}`,
      joined(summary, " · "),
      failure ? md`${failure.cause} ${failure.fix}` : "",
      dropped(minutes),
      ...(outcome?.lead ?? []),
      ...findingBlocks(report, layout),
      ...(outcome?.calm ? [folded("Positions and dissent", ...main)] : main),
      ...blindSpots(report),
      councilLine(report, layout.credit),
    ],
    appendix: [...rounds]
      .filter(([round]) => !placed.includes(round))
      .map(([round, said]) => folded(round, ...said.flatMap((words) => spoken(words, false)))),
  };
}
