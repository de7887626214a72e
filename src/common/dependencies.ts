/** For each node, the nodes that must come before it. Ones that are not keys are outside the graph. */
export type Needs<T> = Map<T, T[]>;

export function ancestors<T>(needs: Needs<T>, node: T): Set<T> {
  const found = new Set(needs.get(node));
  for (const next of found) for (const earlier of needs.get(next) ?? []) found.add(earlier);
  return found;
}

/** The groups of nodes that wait on each other. */
export function cycles<T>(needs: Needs<T>): T[][] {
  const above = new Map([...needs.keys()].map((node) => [node, ancestors(needs, node)]));
  const groups: T[][] = [];
  for (const [node, before] of above) {
    if (!before.has(node) || groups.some((group) => group.includes(node))) continue;
    groups.push([...needs.keys()].filter((other) => before.has(other) && above.get(other)?.has(node)));
  }
  return groups;
}

/** The nodes in an order that meets every need, and otherwise keeps the order of the keys. Those behind a cycle are left out. */
export function ordered<T>(needs: Needs<T>): T[] {
  const done = new Set<T>();
  const isMet = (need: T): boolean => done.has(need) || !needs.has(need);
  while (true) {
    const ready = [...needs].find(([node, own]) => !done.has(node) && own.every(isMet));
    if (!ready) return [...done];
    done.add(ready[0]);
  }
}

const longest = <T>(paths: T[][]): T[] => paths.reduce((best, path) => (path.length > best.length ? path : best), []);

/** The longest chain of needs. */
export function criticalPath<T>(needs: Needs<T>): T[] {
  const pathTo = new Map<T, T[]>();
  for (const node of ordered(needs)) {
    const ways = (needs.get(node) ?? []).map((need) => pathTo.get(need) ?? []);
    pathTo.set(node, [...longest(ways), node]);
  }
  return longest([...pathTo.values()]);
}
