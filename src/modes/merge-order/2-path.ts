import { paragraphs, tagged } from "../../common/tagged.ts";
import { md } from "../../report/blocks.ts";
import type { Outcome } from "../../report/report.ts";
import { askBack } from "../mode.ts";
import { layOut } from "./lay-out.ts";
import { propose } from "./propose.ts";
import { digestOf, type Queue, readEvidence } from "./queue.ts";
import { holdRounds } from "./rounds.ts";
import { linked, pathBlocks, pathHeadline } from "./show.ts";
import type { Path, Roster } from "./state.ts";

/** The delegates report, the chair proposes an order, and code holds it to the known dependencies. */
export async function findPath(queue: Queue, roster: Roster, id: string): Promise<Outcome> {
  const { meeting, input, open, link } = queue;
  const skipped = [...roster.skipped, ...(input.flags.skip ?? [])];
  const wanted = open.filter(({ number }) => !skipped.includes(number));
  const polled = wanted.filter(({ number }) => roster.numbers.includes(number));
  const newcomers = wanted.filter((pull) => !polled.includes(pull)).map(({ number }) => number);
  if (polled.length === 0)
    return askBack("No pull request on the roster is open any more.", "Start again with `/huddle --prs`.");

  const { facts, comments } = await readEvidence(queue, polled);
  const setting = paragraphs(`Today is ${input.at.slice(0, 10)}.`, tagged("topic", roster.focus));
  const rounds = await holdRounds(meeting, facts, setting, comments);
  const { proposed, dissent } = await propose(meeting, rounds, comments);
  const steps = layOut(facts, proposed, rounds.unknown);

  const state: Path = { stage: "path", id, steps, proposed, heard: comments.map(digestOf), sent: [] };
  return {
    headline: pathHeadline(steps, facts),
    tally: `polled ${polled.length} of ${open.length}`,
    method: "overlaps and order checked by code",
    blocks: [
      newcomers.length > 0 ? md`Opened since the roster, and not polled: ${linked(newcomers, link)}` : "",
      ...pathBlocks(steps, facts, link),
    ],
    dissent,
    closing: [input.dryRun ? "" : "`/huddle --yes` tells each pull request to go or to wait."],
    state,
  };
}
