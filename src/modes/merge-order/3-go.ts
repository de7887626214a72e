import { digest } from "../../common/digest.ts";
import { unique } from "../../common/lists.ts";
import { type Block, type Inline, md, section } from "../../report/blocks.ts";
import type { Outcome } from "../../report/report.ts";
import type { Facts } from "./facts.ts";
import { findHeldBack, type HeldBack } from "./held-back.ts";
import { layOut } from "./lay-out.ts";
import { digestOf, type Queue, readEvidence } from "./queue.ts";
import { isFree, type Linker, linked, notice, stepList } from "./show.ts";
import type { Path, ProposedStep, Step } from "./state.ts";

/** The approved order, laid out again on today's facts. */
function stepsNow({ steps, proposed }: Path, facts: Facts): Step[] {
  const proposalFor = ({ number }: Step): ProposedStep =>
    proposed.find((step) => step.number === number) ?? { number, kind: "other", action: "" };
  const unknown = steps.filter(({ hold }) => hold === "unknown").map(({ number }) => number);
  return layOut(facts, steps.map(proposalFor), unknown);
}

function heldBackSection(held: Step[], reasons: HeldBack, sentBefore: number[], link: Linker): Block {
  if (held.length === 0) return "";
  const reasonFor = ({ number }: Step): Inline => {
    const goStands = sentBefore.includes(number) ? "Its go stands, so this is for you to settle." : "";
    return md`${link(number)}: ${reasons.get(number) ?? ""} ${goStands}`;
  };
  const offer = "Another `/huddle --yes` approves these as they are shown here.";
  return section("Changed since the path", { list: held.map(reasonFor) }, stepList(held, link), offer);
}

/** Tells each pull request to go or to wait, unless its step has changed since it was approved. */
export async function sendGo(queue: Queue, path: Path, sentBefore: number[]): Promise<Outcome> {
  const { meeting, input, open, link } = queue;
  const stillOpen = open.filter(({ number }) => path.steps.some((step) => step.number === number));
  const { facts, comments } = await readEvidence(queue, stillOpen);
  const steps = stepsNow(path, facts);
  const unheard = comments.filter((comment) => !path.heard.includes(digestOf(comment)));
  const reasons = await findHeldBack(meeting, path.steps, steps, unheard);
  for (const number of input.flags.skip ?? []) reasons.set(number, "skipped");

  const held = steps.filter(({ number }) => reasons.has(number));
  // A go is never taken back, so one that was told to go is not told to wait.
  const told = steps.filter((step) => !held.includes(step) && (isFree(step) || !sentBefore.includes(step.number)));
  const going = told.filter(isFree).map(({ number }) => number);
  const sent = unique([...sentBefore, ...going]);
  const counts = `${sent.length} told to go, ${told.length - going.length} to wait`;

  const owners = new Map(open.map(({ number, author }) => [number, author]));
  const state: Path = { ...path, steps, heard: comments.map(digestOf), sent };
  return {
    headline: held.length > 0 ? `${counts}, ${held.length} held back` : counts,
    method: "",
    blocks: [
      sent.length > 0 ? md`**Go:** ${linked(sent, link)}` : "",
      heldBackSection(held, reasons, sentBefore, link),
    ],
    posts: told.map((step) => ({
      key: digest(path.id, isFree(step)),
      on: step.number,
      blocks: notice(step, steps, owners, link),
    })),
    state,
  };
}
