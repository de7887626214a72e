import { count } from "../../common/text.ts";
import { type Block, folded, type Inline, joined, labelled, md, section } from "../../report/blocks.ts";
import type { Facts } from "./facts.ts";
import type { Step } from "./state.ts";

export type Linker = (number: number) => Inline;

/** A plain link would put a backlink on the pull request, and nothing may appear there before the go. */
export const linker =
  (anyPullUrl: string): Linker =>
  (number) => ({
    text: `PR ${number}`,
    url: anyPullUrl.replace(/\d+$/, String(number)).replace("//github.com/", "//redirect.github.com/"),
  });

export const linked = (numbers: number[], link: Linker): Inline => joined(numbers.map(link), ", ");

const HOLDS = { deadlock: "deadlocked, so no go", unknown: "state unknown, as its delegate did not answer, so no go" };
const MAX_NAMED = 5;

export const isFree = ({ after, hold }: Step): boolean => after.length === 0 && !hold;

function stepLine(step: Step, link: Linker): Inline {
  const waits = step.after.slice(-MAX_NAMED).map(({ number, why }) => md`after ${link(number)} (${why})`);
  const more = step.after.length > MAX_NAMED ? `after ${step.after.length - MAX_NAMED} more` : "";
  const notes = [step.action, step.hold ? HOLDS[step.hold] : "", ...waits, more, ...step.troubles].filter(Boolean);
  return joined([md`${link(step.number)} ${step.title}`, md`**${step.owner}**`, ...notes], " · ");
}

export const stepList = (steps: Step[], link: Linker): Block => ({
  list: steps.map((step) => stepLine(step, link)),
  style: "numbers",
});

export function pathHeadline(steps: Step[], { deadlocks }: Facts): string {
  const free = `${steps.filter(isFree).length} of ${steps.length} can go now`;
  return deadlocks.length > 0 ? `${free}, ${count(deadlocks.length, "deadlock")}` : free;
}

export const pathBlocks = (steps: Step[], { overlaps, crowds, deadlocks }: Facts, link: Linker): Block[] => [
  section("Needs a person", {
    list: [
      ...deadlocks.map((numbers) => md`**Deadlock:** ${linked(numbers, link)} wait on each other.`),
      ...crowds.map(
        ({ numbers, region }) =>
          md`**${numbers.length} in one region:** ${linked(numbers, link)} at ${{ code: region }}`,
      ),
    ],
  }),
  section("The path", stepList(steps, link), {
    graph: steps.flatMap(({ number, after }) =>
      after.map((need): [string, string] => [`PR ${need.number}`, `PR ${number}`]),
    ),
  }),
  folded("Overlaps", {
    list: overlaps.map(({ pair, region }) => md`${link(pair[0])} and ${link(pair[1])}: ${{ code: region }}`),
  }),
];

/** The one comment that a pull request gets. */
export function notice(step: Step, steps: Step[], owners: Map<number, string>, link: Linker): Block[] {
  const whose = (number: number): Inline => md`${link(number)} (${owners.get(number) ?? "unknown"})`;
  const place = `step ${steps.indexOf(step) + 1} of ${steps.length} in the agreed order`;
  const own = labelled("Still to clear here", step.troubles.join(", "));
  if (!isFree(step)) {
    const waits = step.after.map(({ number, why }) => md`Waits on ${whose(number)}: ${why}`);
    return [
      md`**Council: wait.** This is ${place}${step.hold ? md`: ${HOLDS[step.hold]}` : ""}.`,
      { list: waits },
      own,
    ];
  }
  return [
    md`**Council: go.** This is ${place}. ${step.action}`,
    {
      list: step.overlaps.map(
        ({ other, region }) => md`${whose(other)} also changes ${{ code: region }}, and lands after this.`,
      ),
    },
    own,
    "The go covers only the work that this pull request already has.",
  ];
}
