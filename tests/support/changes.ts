import { crc32, deflateSync } from "node:zlib";
import { afterEach, expect } from "vitest";
import { withSeal } from "../../src/common/tagged.ts";
import { openCheckout } from "../../src/git/checkout.ts";
import { changeReader } from "../../src/github/changes.ts";
import { connectGitHub } from "../../src/github/client.ts";
import { openRepository } from "../../src/github/repository.ts";
import { buildPacket } from "../../src/packet/packet.ts";
import { readChange } from "../../src/packet/read-change.ts";
import { sourceOf } from "../../src/packet/source.ts";
import { startGitHub } from "../stand-ins/github/index.ts";
import { makeCheckout } from "./checkout.ts";

function chunk(type: string, data: Buffer) {
  const body = Buffer.concat([Buffer.from(type), data]);
  const bytes = Buffer.alloc(body.length + 8);
  bytes.writeUInt32BE(data.length);
  body.copy(bytes, 4);
  bytes.writeUInt32BE(crc32(body), body.length + 4);
  return bytes;
}

/** One grey pixel. */
export const PNG = Buffer.concat([
  Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
  chunk("IHDR", Buffer.from([0, 0, 0, 1, 0, 0, 0, 1, 8, 0, 0, 0, 0])),
  chunk("IDAT", deflateSync(Buffer.from([0, 128]))),
  chunk("IEND", Buffer.alloc(0)),
]);

const NO_DISCUSSION = { title: "", body: "", author: "", comments: [], linked: [], failingChecks: [], verdicts: [] };

/** What a run would have of a subject, without a model. `shown` is the text of its parts. */
export async function readSubject(subject, { ignore = [], ...reading } = {}) {
  const change = await readChange(subject, { ignore });
  const packet = await buildPacket(subject, { change, topic: "", instructions: {}, ...reading });
  const source = sourceOf(packet, subject.repository);
  const reasons = (files) => Object.fromEntries(files.map(({ path, why }) => [path, why]));
  async function use(name, input) {
    const tool = source.tools.find((each) => each.name === name);
    return tool.run(tool.schema.parse({ at: "head", path: "", ...input }), { seat: "", key: "" });
  }
  const shown = withSeal(packet.parts.map(({ text }) => text).join("\n"), "").replace(/(<\/?file):/g, "$1");
  return { change, packet, source, use, shown, unread: reasons(packet.unread), exempt: reasons(packet.exempt) };
}

/** Gives a test file the same change in both places that one can be read from. They are closed after each test. */
export function useChanges() {
  const closers = [];
  afterEach(async () => {
    for (const close of closers.splice(0).reverse()) await close();
  });

  async function onGitHub(before, after) {
    const gh = await startGitHub();
    closers.push(async () => {
      await gh.close();
      expect(gh.violations).toEqual([]);
    });
    const repo = gh.repo("acme/shop", { "README.md": "Shop\n", ...before });
    const pull = repo.pull({ files: after });
    function subject({ changedFiles = pull.diff().files.length, kilobytes = 1 } = {}) {
      const github = connectGitHub("acme/shop", { token: "token", baseUrl: gh.url, timing: { backoffMs: 1 } });
      const repository = openRepository(github, kilobytes);
      closers.push(repository.close);
      const conversation = { number: pull.number, pull: { head: pull.head, base: pull.baseSha, changedFiles } };
      return {
        discussion: NO_DISCUSSION,
        change: changeReader(github, conversation),
        trusted: repo.head(),
        repository,
      };
    }
    return { gh, repo, pull, subject, read: (reading?) => readSubject(subject(), reading) };
  }

  function inCheckout(before, after) {
    const checkout = makeCheckout({ "README.md": "Shop\n", ...before });
    closers.push(checkout.remove);
    checkout.git("switch", "--create", "change");
    checkout.commit(after);
    const read = async (reading?, wanted?) =>
      readSubject(await openCheckout({ cwd: checkout.cwd, ...wanted }), reading);
    return { ...checkout, read };
  }

  return {
    onGitHub,
    inCheckout,
    places: [
      ["on GitHub", onGitHub],
      ["in a checkout", inCheckout],
    ],
  };
}
