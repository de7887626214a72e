import pLimit from "p-limit";
import { ancestors, cycles, type Needs } from "../../common/dependencies.ts";
import { groupBy, unique } from "../../common/lists.ts";
import { masked } from "../../common/secrets.ts";
import { clip } from "../../common/text.ts";
import { visible } from "../../common/visible.ts";
import type { OpenPull, Pulls } from "../../packet/pulls.ts";
import { collide, type Region, regionsOf, regionText } from "./regions.ts";

const AT_ONCE = 8;
const MAX_BODY = 3000;
const MAX_REGIONS = 40;

export type Fact = OpenPull & {
  regions: string[];
  stackedOn?: number | undefined;
  /** Open pull requests that must land first, polled or not. */
  needs: number[];
};

export type Overlap = { pair: [number, number]; region: string };
export type Facts = {
  pulls: Fact[];
  overlaps: Overlap[];
  /** Three or more in one region. */
  crowds: { numbers: number[]; region: string }[];
  deadlocks: number[][];
};

const DEPENDS =
  /\b(?:depends on|depending on|blocked (?:by|on)|requires|stacked on|(?:merge|land) after)\b:?((?:[\s,&*-]|and\b|PRs?\b|#\d+|https?:\/\/\S+\/pull\/\d+)+)/gi;

function references({ body, url }: OpenPull): number[] {
  const own = url.replace(/\d+$/, "");
  const lists = [...visible(body).matchAll(DEPENDS)].filter(
    ({ index, input }) => !/(\bnot|n't|no longer)\s$/i.test(input.slice(Math.max(0, index - 12), index)),
  );
  return lists.flatMap(([, list = ""]) =>
    [...list.replaceAll(own, "#").matchAll(/#(\d+)/g)].map(([, number]) => Number(number)),
  );
}

export const needsOf = ({ pulls }: Pick<Facts, "pulls">): Needs<number> =>
  new Map(pulls.map(({ number, needs }) => [number, needs]));

type Owned = Region & { number: number; root: string };

function collisions(owned: Owned[], related: (a: number, b: number) => boolean): Pick<Facts, "overlaps" | "crowds"> {
  const overlaps = new Map<string, Overlap>();
  const crowds = new Map<string, Facts["crowds"][number]>();
  const byPath = groupBy(owned, ({ path }) => path);
  for (const region of owned) {
    // A file collides with a folder of the same name too.
    const paths = [...region.path.matchAll(/\/|$/g)].map(({ index }) => region.path.slice(0, index));
    const rivals = paths
      .flatMap((path) => byPath.get(path) ?? [])
      .filter(
        (other) =>
          other.number !== region.number &&
          other.root === region.root &&
          collide(region, other) &&
          !related(region.number, other.number),
      );
    const numbers = unique([region, ...rivals].map(({ number }) => number)).sort((a, b) => a - b);
    for (const other of numbers.filter((number) => number !== region.number)) {
      const pair: [number, number] = [Math.min(region.number, other), Math.max(region.number, other)];
      if (!overlaps.has(pair.join())) overlaps.set(pair.join(), { pair, region: regionText(region) });
    }
    if (numbers.length > 2 && !crowds.has(numbers.join()))
      crowds.set(numbers.join(), { numbers, region: regionText(region) });
  }
  return {
    overlaps: [...overlaps.values()].sort((a, b) => a.pair[0] - b.pair[0] || a.pair[1] - b.pair[1]),
    crowds: [...crowds.values()],
  };
}

/** All that code can know about the polled pull requests, among all the open ones. */
export async function gather(source: Pulls, polled: OpenPull[], open: OpenPull[]): Promise<Facts> {
  const parentOf = (pull: OpenPull): OpenPull | undefined =>
    open.find((other) => other !== pull && other.branch === pull.base);
  const stacks: Needs<OpenPull> = new Map(open.map((pull) => [pull, [parentOf(pull) ?? []].flat()]));
  const below = new Map(polled.map((pull) => [pull.number, [...ancestors(stacks, pull)]]));
  const limit = pLimit(AT_ONCE);

  const read = await limit.map(polled, async (pull) => {
    const root = below.get(pull.number)?.at(-1) ?? pull;
    const regions = await regionsOf(source, pull, root.baseTip);
    const stackedOn = parentOf(pull)?.number;
    const needs = unique([stackedOn, ...references(pull)]).filter(
      (number): number is number => number !== pull.number && open.some((other) => other.number === number),
    );
    const names = unique(regions.map(regionText));
    const shown =
      names.length > MAX_REGIONS ? [...names.slice(0, MAX_REGIONS), `and ${names.length - MAX_REGIONS} more`] : names;
    const { title, body } = masked({ title: pull.title, body: visible(pull.body) });
    const fact: Fact = { ...pull, title, body: clip(body, MAX_BODY), regions: shown, stackedOn, needs };
    return { fact, owned: regions.map((region) => ({ ...region, number: pull.number, root: root.base })) };
  });

  const pulls = read.map(({ fact }) => fact);
  const builtOn = (a: number, b: number): boolean => !!below.get(a)?.some(({ number }) => number === b);
  return {
    pulls,
    ...collisions(
      read.flatMap(({ owned }) => owned),
      (a, b) => builtOn(a, b) || builtOn(b, a),
    ),
    deadlocks: cycles(needsOf({ pulls })),
  };
}

export const overlapsOf = (
  { overlaps }: Pick<Facts, "overlaps">,
  number: number,
): { other: number; region: string }[] =>
  overlaps.flatMap(({ pair, region }) =>
    pair.includes(number) ? { other: pair[0] === number ? pair[1] : pair[0], region } : [],
  );

/** What stands in its way that is its own author's to clear. */
export const troubles = ({ conflicts, failing, changesRequested }: OpenPull): string[] =>
  [conflicts && "conflicts with its base", failing && "failing checks", changesRequested && "changes requested"].filter(
    (each) => each !== false,
  );
