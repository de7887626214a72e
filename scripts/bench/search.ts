import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { openCheckout } from "../../src/git/checkout.ts";
import { repositoryTools } from "../../src/packet/tools.ts";
import { viewReader } from "../../src/packet/view.ts";
import { startGitHub } from "../../tests/stand-ins/github/index.ts";
import { makeCheckout } from "../../tests/support/checkout.ts";
import { subjectOn } from "../../tests/support/subjects.ts";
import { median, type Row } from "./setting.ts";

const FILES = 9000;
const MAX_FILE_BYTES = 100_000;
const RUNS = 3;

/** As seats write them: callers, definitions, alternatives, any case, a common word, and a name that is nowhere. */
const PATTERNS = String.raw`\bparsePatch\(
function\s+createTarDecoder
class \w+ extends APIError
retryAfter|maxRetryDelay
(?i)idempotency.?key
import .* from ["']node:zlib["']
\.listFiles\b
(const|let) MAX_[A-Z]+_LENGTH =
new AbortController\(
process\.env\.(HTTPS_PROXY|NO_PROXY)
throw new TypeError
settleOrderTwice`.split("\n");

/** Real code, and here already: an even sample of the installed packages' files. */
function sampleOfPackages() {
  const root = realpathSync(join(import.meta.dirname, "../../node_modules"));
  const paths = readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((path) => /^[^.].*\.([cm]?[jt]s|md)$/.test(path))
    .filter((path) => statSync(join(root, path)).isFile() && statSync(join(root, path)).size < MAX_FILE_BYTES)
    .sort();
  if (paths.length < FILES) throw new Error(`The installed packages have only ${paths.length} files.`);
  const chosen = Array.from({ length: FILES }, (_, index) => paths[Math.floor((index * paths.length) / FILES)]);
  return Object.fromEntries(chosen.map((path) => [path, readFileSync(join(root, path))]));
}

async function timed(work) {
  const startedAt = performance.now();
  const result = await work();
  return { ms: performance.now() - startedAt, result };
}

function grepAll({ git }, at) {
  return PATTERNS.map((pattern) => {
    try {
      return git("grep", "-nP", pattern, ...(at === "base" ? ["main"] : []))
        .trimEnd()
        .split("\n").length;
    } catch (error) {
      if (error.status !== 1) throw error;
      return 0;
    }
  });
}

/** One after another, like the greps, from a repository that has read nothing yet. */
async function searchAll(repository, revisions, at) {
  const search = repositoryTools(repository, viewReader(repository), revisions).find(({ name }) => name === "search");
  const counts = [];
  for (const pattern of PATTERNS)
    counts.push((await search.run({ pattern, path: "", at })).match(/^.+:\d+: /gm)?.length ?? 0);
  await repository.close?.();
  return counts;
}

async function compare(name, checkout, at, open): Promise<Row> {
  const runs = [];
  for (let run = 0; run < RUNS; run++) {
    const grep = await timed(() => grepAll(checkout, at));
    const subject = await open();
    const { commit, base } = await subject.change();
    const delays = monitorEventLoopDelay();
    delays.enable();
    const ours = await timed(() => searchAll(subject.repository, { head: commit, base }, at));
    delays.disable();
    const expected = grep.result.map((count) => Math.min(count, 60));
    if (ours.result.join() !== expected.join()) throw new Error(`${name}: found ${ours.result}, and git ${expected}.`);
    runs.push({ ours: ours.ms, grep: grep.ms, pause: delays.max / 1e6 });
  }
  const [ours, grep, pause] = ["ours", "grep", "pause"].map((key) => median(runs.map((run) => run[key])));
  const note = `${Math.round(ours)} and ${Math.round(grep)} ms; the longest pause was ${Math.round(pause)} ms`;
  return { name: `12 searches ${name}, at the ${at}`, measured: ours / grep, unit: "× git grep", goal: 2, note };
}

export async function searchRows(): Promise<Row[]> {
  const [files, change] = [sampleOfPackages(), { "changed.js": "changed();\n" }];
  const checkout = makeCheckout(files);
  const gh = await startGitHub({ latencyMs: 100 });
  try {
    checkout.git("gc", "--quiet");
    checkout.git("switch", "--create", "change");
    checkout.commit(change);
    const pull = gh.repo("bench/repo", files).pull({ files: change });
    // Making the archives is GitHub's work, so the stand-in does it before the clock starts.
    for (const commit of [pull.head, pull.baseSha]) {
      const { repository } = subjectOn(gh, pull);
      await repository.list(commit);
      await repository.close();
    }
    const rows = [];
    for (const at of ["head", "base"]) {
      rows.push(await compare("on GitHub", checkout, at, () => subjectOn(gh, pull)));
      rows.push(await compare("in a checkout", checkout, at, () => openCheckout({ cwd: checkout.cwd })));
    }
    return rows;
  } finally {
    checkout.remove();
    await gh.close();
  }
}
