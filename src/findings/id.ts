import { digest } from "../common/digest.ts";
import type { Claim, Finding } from "./finding.ts";

const LENGTH = 4;

/** A short id that no other finding of the pull request has. */
export function newFindingId({ path, quote, title, label }: Claim, taken: string[]): string {
  for (let attempt = 0; ; attempt++) {
    const id = digest(path, quote, title, attempt && label, attempt).slice(0, LENGTH);
    if (!taken.includes(id)) return id;
  }
}

/** What the marker of a finding's thread calls it. */
export const threadId = ({ run, id }: Pick<Finding, "run" | "id">): string => `${run}-${id}`;
