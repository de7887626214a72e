import { ancestors, type Needs, ordered } from "../../common/dependencies.ts";
import { unique } from "../../common/lists.ts";
import { type Fact, type Facts, troubles } from "./facts.ts";
import { overlapsOf } from "./overlaps.ts";
import type { ProposedStep, Step } from "./state.ts";

/** A refactor goes before an addition that it collides with, unless that would make a cycle or the refactor is in one. */
function putRefactorsFirst(needs: Needs<number>, { overlaps }: Facts, proposed: ProposedStep[]): void {
  const kindOf = (number: number): string | undefined => proposed.find((step) => step.number === number)?.kind;
  for (const { pair } of overlaps) {
    const refactor = pair.find((number) => kindOf(number) === "refactor");
    const addition = pair.find((number) => kindOf(number) === "addition");
    if (!refactor || !addition) continue;
    const canGoFirst = ordered(needs).includes(refactor) && !ancestors(needs, refactor).has(addition);
    if (canGoFirst) needs.get(addition)?.push(refactor);
  }
}

/** Those that the chair left out come after its own, and those behind a cycle last. */
function orderOf(facts: Facts, proposed: ProposedStep[]): Fact[] {
  const pulls = new Map(facts.pulls.map((pull) => [pull.number, pull]));
  const wished = proposed.map(({ number }) => number).filter((number) => pulls.has(number));
  const numbers = unique([...wished, ...pulls.keys()]);
  const needs: Needs<number> = new Map(numbers.map((number) => [number, [...(pulls.get(number)?.needs ?? [])]]));
  putRefactorsFirst(needs, facts, proposed);
  return unique([...ordered(needs), ...numbers]).flatMap((number) => pulls.get(number) ?? []);
}

function waitsOf({ needs, stackedOn }: Fact, overlaps: Step["overlaps"], before: number[]): Step["after"] {
  const collisions = overlaps.filter(({ other }) => before.includes(other) && !needs.includes(other));
  return [
    ...needs.map((number) => ({ number, why: number === stackedOn ? "stacked on it" : "depends on it" })),
    ...collisions.map(({ other, region }) => ({ number: other, why: `both change \`${region}\`` })),
  ];
}

function holdOf(number: number, { deadlocks }: Facts, unknown: number[]): Step["hold"] {
  if (deadlocks.flat().includes(number)) return "deadlock";
  return unknown.includes(number) ? "unknown" : undefined;
}

/** The chair's order is a preference. Code makes it meet the known dependencies, and settles each overlap. */
export function layOut(facts: Facts, proposed: ProposedStep[], unknown: number[]): Step[] {
  const order = orderOf(facts, proposed);
  const numbers = order.map(({ number }) => number);
  return order.map((pull, index) => {
    const { number, title, author } = pull;
    const overlaps = overlapsOf(facts.overlaps, number);
    return {
      number,
      title,
      owner: author,
      action: proposed.find((step) => step.number === number)?.action ?? "",
      after: waitsOf(pull, overlaps, numbers.slice(0, index)),
      overlaps,
      troubles: troubles(pull),
      hold: holdOf(number, facts, unknown),
    };
  });
}
