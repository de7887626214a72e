import pLimit from "p-limit";
import { ancestors, cycles, type Needs } from "../../common/dependencies.ts";
import { dropInvisible } from "../../common/invisible.ts";
import { unique } from "../../common/lists.ts";
import { masked } from "../../common/secrets.ts";
import { clip } from "../../common/text.ts";
import { visible } from "../../common/visible.ts";
import type { OpenPull, Pulls } from "../../packet/pulls.ts";
import { type Crowd, findOverlaps, type Overlap } from "./overlaps.ts";
import { type Region, regionsOf, regionText } from "./regions.ts";

const AT_ONCE = 8;
const MAX_BODY = 3000;
const MAX_REGIONS = 40;

export type Fact = OpenPull & {
  regions: string[];
  stackedOn?: number | undefined;
  /** Open pull requests that must land first, polled or not. */
  needs: number[];
};

export type Facts = { pulls: Fact[]; overlaps: Overlap[]; crowds: Crowd[]; deadlocks: number[][] };

const DEPENDS =
  /\b(?:depends on|depending on|blocked (?:by|on)|requires|stacked on|(?:merge|land) after)\b:?((?:[\s,&*-]|and\b|PRs?\b|#\d+|https?:\/\/\S+\/pull\/\d+)+)/gi;
const NEGATION = /(\bnot|n't|no longer)\s$/i;
const NEGATION_CHARS = 12;

/** The pull requests that a description says it depends on. `url` is that of its own. */
function dependenciesIn(description: string, url: string): number[] {
  const isDenied = (index: number): boolean =>
    NEGATION.test(description.slice(Math.max(0, index - NEGATION_CHARS), index));
  const phrases = [...description.matchAll(DEPENDS)].filter(({ index }) => !isDenied(index));
  const lists = phrases.map(([, list]) => list).join(" ");
  const withShortLinks = lists.replaceAll(url.replace(/\d+$/, ""), "#");
  return [...withShortLinks.matchAll(/#(\d+)/g)].map(([, number]) => Number(number));
}

function regionNames(regions: Region[]): string[] {
  const names = unique(regions.map(regionText));
  const more = names.length - MAX_REGIONS;
  return more > 0 ? [...names.slice(0, MAX_REGIONS), `and ${more} more`] : names;
}

const parentOf = (pull: OpenPull, open: OpenPull[]): OpenPull | undefined =>
  open.find((other) => other !== pull && other.branch === pull.base);

function factOf(pull: OpenPull, regions: Region[], open: OpenPull[]): Fact {
  const description = visible(pull.body);
  const stackedOn = parentOf(pull, open)?.number;
  const named = unique([...(stackedOn ? [stackedOn] : []), ...dependenciesIn(description, pull.url)]);
  const needs = named.filter((number) => number !== pull.number && open.some((other) => other.number === number));
  const { title, body } = masked({ title: dropInvisible(pull.title), body: description });
  return { ...pull, title, body: clip(body, MAX_BODY), regions: regionNames(regions), stackedOn, needs };
}

/** All that code can know about the polled pull requests, among all the open ones. */
export async function gather(source: Pulls, polled: OpenPull[], open: OpenPull[]): Promise<Facts> {
  const parents: Needs<OpenPull> = new Map(open.map((pull) => [pull, [parentOf(pull, open) ?? []].flat()]));
  const below = new Map(polled.map((pull) => [pull.number, [...ancestors(parents, pull)]]));
  const isBuiltOn = (a: number, b: number): boolean => !!below.get(a)?.some(({ number }) => number === b);

  const read = await pLimit(AT_ONCE).map(polled, async (pull) => {
    const bottom = below.get(pull.number)?.at(-1) ?? pull;
    return { pull, target: bottom.base, regions: await regionsOf(source, pull, bottom.baseTip) };
  });
  const pulls = read.map(({ pull, regions }) => factOf(pull, regions, open));
  const owned = read.flatMap(({ pull: { number }, target, regions }) =>
    regions.map((region) => ({ ...region, number, target })),
  );
  return {
    pulls,
    ...findOverlaps(owned, (a, b) => isBuiltOn(a, b) || isBuiltOn(b, a)),
    deadlocks: cycles(new Map(pulls.map(({ number, needs }) => [number, needs]))),
  };
}

/** What stands in its way that is its own author's to clear. */
export const troubles = ({ conflicts, failing, changesRequested }: OpenPull): string[] => [
  ...(conflicts ? ["conflicts with its base"] : []),
  ...(failing ? ["failing checks"] : []),
  ...(changesRequested ? ["changes requested"] : []),
];
