import type { Span } from "./place.ts";
import { isRandom } from "./values.ts";

const BOUNDARY = /-----(BEGIN|END) [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
/** A run of base64. The first choice steps over a line end that is written as an escape. */
const RUN = /\\[nr]|[A-Za-z\d+/]+=*/g;
const MIN_LINE = 20;
/** What may stand between two lines of a key: line ends, and the quotes and signs that join strings in source. */
const JOINT = /^(?:\\[nr]|[\s"'+,#>*\\./])*$/;
/** Room for the headers of an encrypted key. After a longer gap the key is over. */
const MAX_GAP = 200;

/** The random lines of base64 in `body`, and a short last one just before the key's end. */
function keyLines(body: string, isClosed: boolean): Span[] {
  const lines: Span[] = [];
  let lastRun: Span | undefined;
  for (const { index, 0: run } of body.matchAll(RUN)) {
    if (index > (lines.at(-1)?.to ?? 0) + MAX_GAP) return lines;
    if (/^(\\.|\+|\/\/)$/.test(run)) continue;
    lastRun = { from: index, to: index + run.length };
    if (run.length >= MIN_LINE && isRandom(run)) lines.push(lastRun);
  }
  const lastLine = lines.at(-1);
  if (!isClosed || !lastLine || !lastRun || lastRun === lastLine) return lines;
  const around = body.slice(lastLine.to, lastRun.from) + body.slice(lastRun.to);
  return JOINT.test(around) ? [...lines, lastRun] : lines;
}

/** Line by line, so that line numbers hold and nothing else between the boundaries is hidden. */
export function privateKeys(text: string): Span[] {
  const boundaries = [...text.matchAll(BOUNDARY)];
  return boundaries.flatMap((boundary, position) => {
    if (boundary[1] === "END") return [];
    const start = boundary.index + boundary[0].length;
    const next = boundaries[position + 1];
    const lines = keyLines(text.slice(start, next?.index), next?.[1] === "END");
    return lines.map(({ from, to }) => ({ from: start + from, to: start + to }));
  });
}
