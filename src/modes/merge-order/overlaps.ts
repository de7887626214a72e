import { getOrCreate } from "../../common/get-or-create.ts";
import { groupBy, unique } from "../../common/lists.ts";
import { collide, type Region, regionText } from "./regions.ts";

/** A region of one pull request. `target` is the branch that its whole stack lands on. */
export type Owned = Region & { number: number; target: string };

export type Overlap = { pair: [number, number]; region: string };

/** Three or more in one region. */
export type Crowd = { numbers: number[]; region: string };

/** `a`, `a/b` and `a/b/c` for the last. A file collides with a folder of the same name too. */
function pathAndFolders(path: string): string[] {
  const names = path.split("/");
  return names.map((_, index) => names.slice(0, index + 1).join("/"));
}

const byPair = (a: Overlap, b: Overlap): number => a.pair[0] - b.pair[0] || a.pair[1] - b.pair[1];

/** Each pair and each crowd once, with the first region that it shares. */
export function findOverlaps(
  owned: Owned[],
  inOneStack: (a: number, b: number) => boolean,
): { overlaps: Overlap[]; crowds: Crowd[] } {
  const areRivals = (a: Owned, b: Owned): boolean =>
    a.number !== b.number && a.target === b.target && collide(a, b) && !inOneStack(a.number, b.number);
  const byPath = groupBy(owned, ({ path }) => path);
  const overlaps = new Map<string, Overlap>();
  const crowds = new Map<string, Crowd>();

  for (const own of owned) {
    const nearby = pathAndFolders(own.path).flatMap((path) => byPath.get(path) ?? []);
    const rivals = unique(nearby.filter((other) => areRivals(own, other)).map(({ number }) => number));
    const region = regionText(own);
    for (const rival of rivals) {
      const pair: Overlap["pair"] = [Math.min(own.number, rival), Math.max(own.number, rival)];
      getOrCreate(overlaps, pair.join(), () => ({ pair, region }));
    }
    const numbers = [own.number, ...rivals].sort((a, b) => a - b);
    if (numbers.length > 2) getOrCreate(crowds, numbers.join(), () => ({ numbers, region }));
  }
  return { overlaps: [...overlaps.values()].sort(byPair), crowds: [...crowds.values()] };
}

export function overlapsOf(overlaps: Overlap[], number: number): { other: number; region: string }[] {
  const own = overlaps.filter(({ pair }) => pair.includes(number));
  return own.map(({ pair: [first, second], region }) => ({ other: first === number ? second : first, region }));
}
