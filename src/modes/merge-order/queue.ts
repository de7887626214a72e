import { awaitAll } from "../../common/await-all.ts";
import { digest } from "../../common/digest.ts";
import type { Meeting } from "../../meeting/types.ts";
import type { Comment } from "../../packet/ports.ts";
import type { OpenPull, Pulls } from "../../packet/pulls.ts";
import type { Input } from "../mode.ts";
import { type Facts, gather } from "./facts.ts";
import type { Linker } from "./show.ts";

export type MergeOrderFlag = "prs" | "yes" | "skip";

/** What each of the three runs works with. */
export type Queue = { meeting: Meeting; input: Input<MergeOrderFlag>; pulls: Pulls; open: OpenPull[]; link: Linker };

export const digestOf = ({ author, at, body }: Comment): string => digest(author, at, body);

/** What authors and writers have said on the issue. */
async function readComments({ pulls, open }: Queue): Promise<Comment[]> {
  const comments = pulls.comments().filter(({ body }) => body);
  const hasSay = async ({ author }: Comment): Promise<boolean> =>
    open.some((pull) => pull.author === author) || pulls.mayCommand(author);
  const counted = await Promise.all(comments.map(hasSay));
  return comments.filter((_, index) => counted[index]);
}

/** How these pull requests stand now, and what people have said. */
export async function readEvidence(queue: Queue, chosen: OpenPull[]): Promise<{ facts: Facts; comments: Comment[] }> {
  const { meeting, pulls, open } = queue;
  const [facts, comments] = await awaitAll([
    meeting.step("facts", () => gather(pulls, chosen, open)),
    meeting.step("comments", () => readComments(queue)),
  ]);
  return { facts, comments };
}
