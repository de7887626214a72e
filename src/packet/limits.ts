import { Failure } from "../common/failure.ts";
import { isNotebook } from "./notebook.ts";

/** GitHub lists no more files of a pull request than this. */
export const MAX_FILES = 3000;
export const MAX_DIFF_LINES = 300_000;
/** A longer line is data, such as an inlined image, and only its start is shown. */
export const MAX_LINE = 5000;
/** A larger file is not searched, and only its diff is read. */
export const MAX_FILE_BYTES = 2_000_000;
/** Most of a notebook can be plots, which are dropped once it is read. */
const MAX_NOTEBOOK_BYTES = 20_000_000;
/** Enough of a file to tell its format. */
export const START_BYTES = 8192;

export const maxBytesOf = (path: string): number => (isNotebook(path) ? MAX_NOTEBOOK_BYTES : MAX_FILE_BYTES);

export const tooLarge = (
  size: string,
  fix = "Split it, or list paths under `ignore` in `.github/council.yml`.",
): Failure => new Failure(`This change is too large to review: it has ${size}.`, fix);
