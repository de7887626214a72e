import { Failure } from "../../common/failure.ts";
import { unique } from "../../common/lists.ts";
import { count, dollars } from "../../common/text.ts";
import type { OpenPull } from "../../packet/pulls.ts";
import { type Inline, md } from "../../report/blocks.ts";
import type { Outcome } from "../../report/report.ts";
import { CHAIR } from "../../rounds/chair.ts";
import type { Queue } from "./queue.ts";
import { delegateOf } from "./rounds.ts";
import { linked } from "./show.ts";
import type { Roster, State } from "./state.ts";

/** Each costs about six requests over the three runs, and an Action has 1,000 an hour. */
const MAX_PULLS = 120;
/** About what one pull request takes on the board that the delegates share. */
const BOARD_CHARS = 600;

/** `--skip` alone narrows the last roster, and `--prs` starts afresh. */
export function rosterOf({ input, open }: Queue, latest?: State): Roster {
  const narrowed = !input.flags.prs && latest?.stage === "roster" ? latest : undefined;
  const skipped = unique([...(narrowed?.skipped ?? []), ...(input.flags.skip ?? [])]);
  const numbers = open.map(({ number }) => number).filter((number) => !skipped.includes(number));
  if (numbers.length > MAX_PULLS)
    throw new Failure(
      `There are ${numbers.length} open pull requests, and a huddle takes ${MAX_PULLS}.`,
      "Leave some out with `--skip 12,14`.",
    );
  return { stage: "roster", focus: input.source.packet.topic || (narrowed?.focus ?? ""), numbers, skipped };
}

export function showRoster({ meeting, open, link }: Queue, roster: Roster): Outcome {
  const listed = open.filter(({ number }) => roster.numbers.includes(number));
  const lineOf = ({ number, title, author, draft }: OpenPull): Inline =>
    md`${link(number)} ${title} · ${author}${draft ? md` · draft` : ""}`;
  const delegates = roster.numbers.map(delegateOf);
  const cents = meeting.estimate([...delegates, ...delegates, CHAIR], "x".repeat(BOARD_CHARS * listed.length));
  return {
    headline: `${listed.length} of ${count(open.length, "open pull request")} on the roster`,
    method: "",
    blocks: [
      { list: listed.map(lineOf) },
      roster.skipped.length > 0 ? md`Skipped: ${linked(roster.skipped, link)}` : "",
      `\`/huddle --yes\` puts them in order, for about ${dollars(Math.max(cents, 1))}, and \`/huddle --skip 12,14\` leaves some out. Nothing is written on a pull request until a second yes.`,
    ],
    state: roster,
  };
}
