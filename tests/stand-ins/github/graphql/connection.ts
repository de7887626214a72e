import { valueFromASTUntyped } from "graphql";

const MAX_NODES = 500_000;

const cursorAt = (index: number) => btoa(`cursor:${index}`);
const indexAt = (cursor: string) => Number(atob(cursor).split(":")[1]);

/** The page of `items` that a connection's arguments ask for, each shown through `view`. */
export function connection(items, { first, last, after, before }, view) {
  let start = after ? indexAt(after) + 1 : 0;
  let end = before ? indexAt(before) : items.length;
  if (first != null) end = Math.min(end, start + first);
  if (last != null) start = Math.max(start, end - last);
  const page = items.slice(start, end);
  return {
    totalCount: items.length,
    nodes: () => page.map((item) => view(item)),
    edges: () => page.map((item, index) => ({ node: view(item), cursor: cursorAt(start + index) })),
    pageInfo: {
      hasPreviousPage: start > 0,
      hasNextPage: end < items.length,
      startCursor: page.length ? cursorAt(start) : null,
      endCursor: page.length ? cursorAt(end - 1) : null,
    },
  };
}

/** The fields directly under a node of the query, looking through fragments. */
export function fieldsOf(node, document) {
  return (node.selectionSet?.selections ?? []).flatMap((selection) => {
    if (selection.kind === "Field") return selection;
    if (selection.kind === "InlineFragment") return fieldsOf(selection, document);
    const isSpread = (it) => it.kind === "FragmentDefinition" && it.name.value === selection.name.value;
    return fieldsOf(document.definitions.find(isSpread), document);
  });
}

/** GitHub checks page sizes, and the most nodes they could add up to, before it runs anything. */
export function pagingProblems(operation, document, variables) {
  const problems = [];
  const countNodes = (parent) => fieldsOf(parent, document).reduce((sum, field) => sum + nodesUnder(field), 0);

  function nodesUnder(field) {
    const isPaged = fieldsOf(field, document).some(({ name }) => ["nodes", "edges"].includes(name.value));
    if (!isPaged) return countNodes(field);
    const sizes = field.arguments
      .filter(({ name }) => ["first", "last"].includes(name.value))
      .flatMap(({ value }) => valueFromASTUntyped(value, variables) ?? []);
    if (sizes.length !== 1 || sizes[0] < 0 || sizes[0] > 100) {
      problems.push(`The \`${field.name.value}\` connection needs either \`first\` or \`last\`, of at most 100.`);
    }
    return (sizes[0] ?? 0) * (1 + countNodes(field));
  }

  const total = countNodes(operation);
  if (total > MAX_NODES)
    problems.push(`This query requests up to ${total} possible nodes which exceeds the maximum limit of 500,000.`);
  return problems;
}
