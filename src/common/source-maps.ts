import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { stackOf } from "./failure.ts";
import { getOrCreate } from "./get-or-create.ts";

/** The whole of a frame, and the place in a bundle where it ends. */
const FRAME = /at .*?(file:\/\/\S+\.m?js):(\d+):(\d+)\)?$/gm;

function readMap(bundle: string): SourceMap | undefined {
  try {
    return new SourceMap(JSON.parse(readFileSync(new URL(`${bundle}.map`), "utf8")));
  } catch {
    return undefined; // Libraries outside the bundle have none.
  }
}

/**
 * An unexpected error's stack, with places in the source. Node can map stacks itself, but it would then read
 * the maps at every start.
 */
export function sourceStackOf(error: unknown): string | undefined {
  const maps = new Map<string, SourceMap | undefined>();
  return stackOf(error)?.replace(FRAME, (frame, bundle, line, column) => {
    const origin = getOrCreate(maps, bundle, () => readMap(bundle))?.findOrigin(Number(line), Number(column));
    if (!origin || !("fileName" in origin)) return frame;
    return `at ${origin.fileName.replace(/^(\.\.\/)+/, "")}:${origin.lineNumber}:${origin.columnNumber}`;
  });
}
