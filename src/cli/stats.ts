import pLimit from "p-limit";
import { Failure } from "../common/failure.ts";
import { capitalised, count, dollars } from "../common/text.ts";
import { conversationsWith } from "../github/activity.ts";
import type { GitHub } from "../github/client.ts";
import { readConversation } from "../github/conversation.ts";
import { COLUMNS, type Counts, type Stats, shareOf, totalOf } from "../memory/stats.ts";
import { type Block, md, section } from "../report/blocks.ts";
import { toText } from "../report/markdown.ts";
import { readHistory } from "../state/history.ts";
import { ACTIONS_ACCOUNT, githubFor, repositoryHere } from "./github.ts";
import type { Options } from "./options.ts";
import { printJson, printMarkdown } from "./output.ts";
import { startProgress } from "./terminal.ts";

const HOURS = { h: 1, d: 24, w: 168 };
const AT_ONCE = 6;
const BAR_WIDTH = 20;

function parseSince(typed: string): Date {
  const [, amount, unit] = /^(\d{1,4}) ?([hdw])$/i.exec(typed.trim()) ?? [];
  if (unit) return new Date(Date.now() - Number(amount) * HOURS[unit.toLowerCase() as keyof typeof HOURS] * 3_600_000);
  // A day that does not exist, such as 30 February, would roll over.
  const date = new Date(typed.trim());
  if (date.toJSON()?.slice(0, 10) === typed.trim()) return date;
  throw new Failure(
    `--since ${typed} is neither a length of time nor a date.`,
    "Give one like 30d, 12w or 2027-01-31.",
  );
}

function bar(done: number, total: number): Block {
  const filled = "█".repeat(Math.floor((done / total) * BAR_WIDTH));
  return md`${filled.padEnd(BAR_WIDTH, "░")} ${done} of ${total} read`;
}

async function readStats(github: GitHub, account: string, since: Date): Promise<Stats> {
  const progress = startProgress();
  const limit = pLimit(AT_ONCE);
  try {
    const numbers = await conversationsWith(github, account, since);
    let done = 0;
    const shares = await limit.map(numbers, async (number) => {
      const history = readHistory(await readConversation(github, number, { account }));
      done += 1;
      // A log would get a line for each step.
      if (process.stderr.isTTY) progress.show([bar(done, numbers.length)]);
      return shareOf(history, since);
    });
    return totalOf(shares);
  } finally {
    limit.clearQueue();
    progress.stop();
  }
}

function table(heading: string, groups: Record<string, Counts>): Block {
  const rows = Object.entries(groups).map(([name, counts]) => [name, ...COLUMNS.map((column) => counts[column])]);
  return { table: [[heading, ...COLUMNS.map(capitalised)], ...rows] };
}

function describe(stats: Stats, account: string): Block[] {
  const { runs, conversations, findings } = stats;
  if (runs === 0 && findings.raised === 0) {
    return [md`${{ code: account }} recorded no run. If Council runs here as an App, add \`--account 'NAME[bot]'\`.`];
  }
  const cents = stats.dollars * 100;
  const each = findings.fixed > 0 ? `, or ${dollars(cents / findings.fixed)} for each finding that was fixed` : "";
  const places = conversations === 1 ? "1 issue or pull request" : `${conversations} issues and pull requests`;
  const spending = md`${count(runs, "run")} on ${places} cost ${dollars(cents) + each}.`;
  if (findings.raised === 0) return [spending, md`No finding was raised.`];
  return [
    spending,
    section("By severity", table("Severity", { ...stats.bySeverity, all: findings })),
    section("By seat", table("Seat", stats.bySeat)),
    section("By how many seats agreed", table("Seats", stats.byAgreement)),
  ];
}

export async function stats({ since = "30d", account = ACTIONS_ACCOUNT, json, repo }: Options): Promise<number> {
  const from = parseSince(since);
  const repository = repo ?? (await repositoryHere());
  if (!/^[\w.-]+\/[\w.-]+$/.test(repository)) {
    throw new Failure(`${repository} is not the name of a repository.`, "Give it as OWNER/REPO.");
  }
  const figures = await readStats(await githubFor(repository), account, from);
  if (json) {
    printJson({ version: 1, repository, account, since: from.toISOString(), ...figures });
  } else {
    const heading = md`## Council in ${repository} since ${from.toISOString().slice(0, 10)}`;
    printMarkdown(toText([heading, ...describe(figures, account)], { terminal: true }));
  }
  return 0;
}
