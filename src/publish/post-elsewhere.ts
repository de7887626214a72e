import { messageOf } from "../common/failure.ts";
import { isUncertain, writeOnce } from "../github/client.ts";
import { readConversation } from "../github/conversation.ts";
import { type Block, md } from "../report/blocks.ts";
import type { Post } from "../report/report.ts";
import { marker } from "../state/records.ts";
import { postNote } from "./post-note.ts";
import { Writer } from "./writer.ts";

async function addLabel({ github, conversation }: Writer, label: string): Promise<void> {
  const { octokit, owner, repo } = github;
  const add = () => octokit.rest.issues.addLabels({ owner, repo, issue_number: conversation.number, labels: [label] });
  await writeOnce(github, add, async () => undefined); // Adding a label twice is harmless.
}

async function commentOn(writer: Writer, { key, on, blocks }: Extract<Post, { on: number }>): Promise<void> {
  const there = new Writer(writer.github, await readConversation(writer.github, on));
  if (there.findPosted(marker(key))) return;
  await writer.waitForGap();
  const source = md`<sub>From ${{ text: "the huddle", url: writer.conversation.url }}</sub>`;
  await postNote(there, { id: key, blocks: [...blocks, source] });
}

/** Makes a mode's writes elsewhere. One that GitHub refuses does not stop the rest, and is described in the result. */
export async function postElsewhere(writer: Writer, posts: Post[]): Promise<Block[]> {
  const refused: Block[] = [];
  for (const post of posts) {
    try {
      await ("label" in post ? addLabel(writer, post.label) : commentOn(writer, post));
    } catch (error) {
      if (isUncertain(error)) throw error;
      const what = "label" in post ? md`add the label ${{ code: post.label }}` : `write on PR ${post.on}`;
      refused.push(md`Could not ${what}: ${messageOf(error)}`);
    }
  }
  return refused;
}
