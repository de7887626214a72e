import { pack } from "../common/lists.ts";
import { marker } from "../state/records.ts";

/** GitHub refuses a body over 65,536 characters. The rest is room for the marker. */
export const MAX_BODY = 65_000;
const MAX_DATA = 22_000;

export type Pages = {
  /** The first page without the appendix: what is posted, and so what is mailed. */
  opening: string;
  /** Every page as it ends up. */
  pages: string[];
};

/** Spreads a record and chunks of text over as many bodies as they need. Nothing is cut. */
export function paginate(id: string, data: string, body: string[], appendix: string[] = []): Pages {
  const slices = data.match(new RegExp(`.{1,${MAX_DATA}}`, "g")) ?? [];
  const groups = pack([...body, ...appendix], MAX_BODY - (slices[0]?.length ?? 0), (chunk) => chunk.length + 2);
  const total = Math.max(groups.length, slices.length, 1);
  const page = (index: number, chunks: string[] = []): string =>
    [
      marker(id, index + 1, total, slices[index]),
      ...(index ? [`<sub>Continued, ${index + 1} of ${total}</sub>`] : []),
      ...chunks,
    ].join("\n\n");
  return {
    opening: page(0, groups[0]?.slice(0, body.length)),
    pages: Array.from({ length: total }, (_, index) => page(index, groups[index])),
  };
}
