export function link(url: URL, rel: string, query: Record<string, unknown>) {
  const target = new URL(url);
  for (const [name, value] of Object.entries(query)) target.searchParams.set(name, String(value));
  return `<${target}>; rel="${rel}"`;
}

export const pageSize = ({ per_page = 30 }) => Math.max(1, Math.min(per_page, 100));

/** One page of `items`, with the Link header that leads to the others. */
export function paged(items: unknown[], { url, params }) {
  const size = pageSize(params);
  const page = Math.max(params.page ?? 1, 1);
  const last = Math.ceil(items.length / size);
  const pages = { ...(page < last && { next: page + 1, last }), ...(page > 1 && { prev: page - 1, first: 1 }) };
  const links = Object.entries(pages).map(([rel, page]) => link(url, rel, { page }));
  return { body: items.slice((page - 1) * size, page * size), headers: links.length ? { link: links.join(", ") } : {} };
}
