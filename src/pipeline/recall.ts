import { linesMarked } from "../common/diff.ts";
import type { Recalled } from "../common/precedent.ts";
import { recall } from "../memory/recall.ts";
import type { Memory } from "../memory/remembered.ts";
import type { ReadChange } from "../packet/read-change.ts";
import { pathsIn } from "./read-current.ts";

type About = { title: string; body: string; author?: string; openedAt?: string };

/** The part of a repository's memory that bears on a change, or on a question. */
export function recallFor(
  memory: Memory,
  change: ReadChange,
  topic: string,
  { title, body, author, openedAt }: About,
): Recalled {
  const changedLines = change.files.flatMap(({ hunks }) => [...linesMarked(hunks, "+"), ...linesMarked(hunks, "-")]);
  const paths = pathsIn(change);
  const words = [title, topic, body, ...changedLines].join("\n");
  return recall(memory, { paths, words, ...(change.isChange && { author, openedAt }) });
}
