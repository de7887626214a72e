import { crc32, deflateSync } from "node:zlib";
import { afterEach, expect } from "vitest";
import { openCheckout } from "../../src/git/checkout.ts";
import { startGitHub } from "../stand-ins/github/index.ts";
import { makeCheckout } from "./checkout.ts";
import { readSubject, subjectOn } from "./subjects.ts";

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
    function subject({ changedFiles = undefined } = {}) {
      const opened = subjectOn(gh, pull, changedFiles);
      closers.push(opened.repository.close);
      return opened;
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
