export const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

export const unique = <T>(items: T[]): T[] => [...new Set(items)];

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}

/** Fills groups in order, each up to `room`. An item larger than that gets a group of its own. */
export function pack<T>(items: T[], room: number, sizeOf: (item: T) => number = () => 1): T[][] {
  const groups: T[][] = [];
  let used = Number.POSITIVE_INFINITY;
  for (const item of items) {
    const size = sizeOf(item);
    if (used + size > room) {
      groups.push([]);
      used = 0;
    }
    groups.at(-1)?.push(item);
    used += size;
  }
  return groups;
}
