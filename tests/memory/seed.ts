import { writeEntry } from "../../src/memory/entry.ts";
import { MEMORY_ISSUE } from "../../src/memory/issue.ts";
import { encodeRecord, marker } from "../../src/state/records.ts";

export const ACTION = "github-actions[bot]";

export const memoryIssues = (repo) => [...repo.issues.values()].filter(({ title }) => title === MEMORY_ISSUE.title);

export const ruleComment = (text) =>
  writeEntry({ kind: "rule", text, key: text, by: "bob", url: "https://github.com/acme/shop/issues/1" }, new Date());

/** A memory issue with these rules, without running a command for each. */
export function seedRules(repo, rules, author = ACTION) {
  const issue = repo.issue({ ...MEMORY_ISSUE, author });
  for (const text of rules) issue.addComment(author, ruleComment(text));
  return issue;
}

function seedDecision(repo, title, text) {
  const issue = repo.issue({ title, labels: ["decided"] });
  const state = { decision: text, title, text, by: "bob", byWriter: true, dissent: [], reopen: [], supersedes: [] };
  const run = { run: "run", mode: "decided", at: new Date().toISOString(), cents: 1, end: "verdict" };
  const record = { type: "verdict", ...run, topic: "", kind: "", dissent: [], state };
  const address = { repository: { id: repo.nodeId, name: repo.fullName }, number: issue.number };
  issue.addComment(ACTION, `${marker("run", 1, 1, encodeRecord(address, "run", record))}\n\n${text}`);
}

const SUBJECTS = "billing search mail export login upload audit cache report webhook".split(" ");
const about = (index) => `the ${SUBJECTS[index % SUBJECTS.length]} service, part ${index}`;

/** 1,000 entries and 200 decisions. The oldest rule and the oldest decision are about charges. */
export function seedLargeMemory(repo) {
  const issue = seedRules(repo, ["Every charge needs one idempotency key."]);
  for (let index = 1; index < 1000; index++) {
    const text = `In ${about(index)}, callers validate their input, so a missing check there is intended.`;
    const origin = { key: `${index}`, by: "bob", url: issue.url };
    const dismissal = { kind: "dismissal", text, title: "Input is unchecked", path: `src/${index}.ts`, ...origin };
    issue.addComment(ACTION, index % 2 ? ruleComment(text) : writeEntry(dismissal, new Date()));
  }
  seedDecision(repo, "Never retry a charge", "The gateway retries by itself.");
  for (let index = 1; index < 200; index++) {
    seedDecision(repo, `Own ${about(index)}`, `One team owns ${about(index)}, and others call its interface.`);
  }
}
