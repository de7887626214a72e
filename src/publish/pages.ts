import { pack } from "../common/lists.ts";
import { marker } from "../state/records.ts";

/** GitHub refuses a body over 65,536 characters. The rest is room for the marker. */
export const MAX_BODY = 65_000;
/** How much of a record goes on a page that also has text. */
const DATA_BESIDE_TEXT = 22_000;
const DATA_ALONE = MAX_BODY - 200;
const ONLY_DATA =
  "Council keeps the findings of the verdict above in this comment, for later reviews. Please leave it here.";

export type Pages = {
  /** The first page without the appendix: what is posted, and so what is mailed. */
  opening: string;
  /** Every page as it ends up. */
  pages: string[];
};

function sliceData(data: string, pagesWithText: number): string[] {
  const slices: string[] = [];
  let start = 0;
  while (start < data.length) {
    const length = slices.length < pagesWithText ? DATA_BESIDE_TEXT : DATA_ALONE;
    slices.push(data.slice(start, start + length));
    start += length;
  }
  return slices;
}

/** Spreads a record and chunks of text over as many bodies as they need. Nothing is cut. */
export function paginate(id: string, data: string, body: string[], appendix: string[] = []): Pages {
  const room = MAX_BODY - Math.min(data.length, DATA_BESIDE_TEXT);
  const groups = pack([...body, ...appendix], room, (chunk) => chunk.length + 2);
  const slices = sliceData(data, groups.length);
  const total = Math.max(groups.length, slices.length, 1);

  function page(index: number, chunks = [ONLY_DATA]): string {
    const heading = index > 0 ? [`<sub>Continued, ${index + 1} of ${total}</sub>`] : [];
    return [marker(id, index + 1, total, slices[index]), ...heading, ...chunks].join("\n\n");
  }
  return {
    opening: page(0, groups[0]?.slice(0, body.length)),
    pages: Array.from({ length: total }, (_, index) => page(index, groups[index])),
  };
}
