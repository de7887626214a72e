import { withSeal } from "../../src/common/tagged.ts";
import { changeReader } from "../../src/github/changes.ts";
import { connectGitHub } from "../../src/github/client.ts";
import { openRepository } from "../../src/github/repository.ts";
import { buildPacket } from "../../src/packet/packet.ts";
import { readChange } from "../../src/packet/read-change.ts";
import { sourceOf } from "../../src/packet/source.ts";

const NO_DISCUSSION = { title: "", body: "", author: "", comments: [], linked: [], failingChecks: [], verdicts: [] };

/** What a run would have of a subject, without a model. `shown` is the text of its parts. */
export async function readSubject(subject, { ignore = [], ...reading } = {}) {
  const change = await readChange(subject, { ignore });
  const packet = buildPacket(subject, { change, topic: "", instructions: {}, ...reading });
  const source = sourceOf(packet, subject.repository);
  const reasons = (files) => Object.fromEntries(files.map(({ path, why }) => [path, why]));
  async function use(name, input) {
    const tool = source.tools.find((each) => each.name === name);
    return tool.run(tool.schema.parse({ at: "head", path: "", ...input }), { seat: "", key: "" });
  }
  const shown = withSeal(packet.parts.map(({ text }) => text).join("\n"), "").replace(/(<\/?file):/g, "$1");
  return { change, packet, source, use, shown, unread: reasons(packet.unread), exempt: reasons(packet.exempt) };
}

/** A pull request of the stand-in, as the pipeline would open it. */
export function subjectOn(gh, pull, changedFiles = pull.diff().files.length) {
  const github = connectGitHub(pull.repo.fullName, { token: "token", baseUrl: gh.url, timing: { backoffMs: 1 } });
  const conversation = { number: pull.number, pull: { head: pull.head, base: pull.baseSha, changedFiles } };
  return {
    discussion: NO_DISCUSSION,
    change: changeReader(github, conversation),
    trusted: pull.repo.head(),
    repository: openRepository(github, 1),
  };
}
