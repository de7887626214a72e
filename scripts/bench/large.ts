import { startGitHub } from "../../tests/stand-ins/github/index.ts";
import { numberedLines } from "../../tests/support/shop.ts";
import { readSubject, subjectOn } from "../../tests/support/subjects.ts";
import type { Row } from "./setting.ts";

const LINES = 50_000;

async function withPull(before, after, work) {
  const gh = await startGitHub();
  try {
    return await work(gh, gh.repo("bench/repo", before).pull({ files: after }));
  } finally {
    await gh.close();
  }
}

async function cpuMs(work): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** One changed file in each package. The time includes the stand-in's, which shares this process. */
function readPackages(count: number) {
  const version = (text) =>
    Object.fromEntries(
      Array.from({ length: count }, (_, index) => [`packages/p${index}/src/index.js`, `${text}(${index});\n`]),
    );
  return withPull(version("before"), version("after"), async (gh, pull) => {
    async function read() {
      const { packet } = await readSubject(subjectOn(gh, pull));
      if (packet.files.length !== count) throw new Error(`${packet.files.length} of ${count} files were read.`);
    }
    await read(); // Fills the stand-in's cache of git results.
    gh.requests.length = 0;
    return { ms: await cpuMs(read), requests: gh.requests.length };
  });
}

function placeFindings(counts: number[]): Promise<number[]> {
  const before = numberedLines(LINES);
  return withPull({ "long.js": before }, { "long.js": before.replaceAll("500;", "500 + 1;") }, async (gh, pull) => {
    const times = [];
    for (const count of counts) {
      const subject = subjectOn(gh, pull);
      const { source } = await readSubject(subject);
      const lines = Array.from({ length: count }, (_, index) => 500 * (index + 1));
      async function place(line) {
        const { anchor } = await source.locate("long.js", `const line${line} = ${line}`, line, "RIGHT");
        if (anchor?.from !== line) throw new Error(`The finding on line ${line} was not placed.`);
      }
      times.push(await cpuMs(() => Promise.all(lines.map(place))));
    }
    return times;
  });
}

export async function largeRows(): Promise<Row[]> {
  const [few, many] = [await readPackages(300), await readPackages(3000)];
  const [, one, ninety] = await placeFindings([1, 1, 90]);
  const growth = (name, small, large, unit, goal): Row => ({
    name,
    measured: large / small,
    unit: "×",
    goal,
    note: `${Math.round(small)} and ${Math.round(large)} ${unit}`,
  });
  return [
    growth("3,000 files in 3,000 packages against 300: requests", few.requests, many.requests, "requests", 10),
    growth("3,000 files in 3,000 packages against 300: CPU", few.ms, many.ms, "ms", 10),
    growth("90 findings in a file of 50,000 lines against one: CPU", one, ninety, "ms", 3),
  ];
}
