import { expect, test } from "vitest";
import { resolveConfig } from "../../src/config/extends.ts";
import { connectGitHub } from "../../src/github/client.ts";
import { parentConfigReader } from "../../src/github/parent-config.ts";
import { useWorlds } from "../support/world.ts";

const start = useWorlds();

async function resolve(own, parent, check = () => []) {
  const { gh } = await start();
  gh.repo("acme/rules", { ".github/council.yml": parent });
  const read = parentConfigReader(connectGitHub("acme/shop", { token: "token", baseUrl: gh.url }));
  return resolveConfig(own, { owner: "Acme", read }, check);
}

test("this repository's keys go on top: mappings merge, and lists are replaced", async () => {
  const parent = "gate: blocker\nauto: true\nignore: [a, b]\nbudget: { per_run: 1, per_day: 2 }\nthreads: none\n";
  const own = "extends: acme/rules\nauto: false\nignore: [c]\nbudget: { per_day: 9 }\nthreads:\n";
  const config = await resolve(own, Buffer.from(`\ufeff${parent.replaceAll("\n", "\r\n")}`, "utf16le"));
  expect(config).toMatchObject({ gate: "blocker", ignore: ["c"], budget: { per_run: 1, per_day: 9 }, threads: "none" });
  expect(config.auto).toBeUndefined();
});

const PARENT = "`acme/rules/.github/council.yml` has a mistake.";
const OWN = "`.github/council.yml` has a mistake.";

test.each(
  [
    ["budget: { per_day: 1 }", "\nbudget:\n  per_rn: 1", `${PARENT} Line 3: \`budget.per_rn\``],
    ["budget: { per_run: x }", "budget: { per_run: 1 }", `${OWN} Line 2: \`budget.per_run\``],
    ["", "ignore:\n  - *.md", `${PARENT} Line 2: a value that starts with`],
    ["", "- a", `${PARENT} It holds no settings.`],
    ["", "extends: acme/other", `${PARENT} Line 1: \`extends\` cannot stand`],
    ["", "# ".repeat(600_000), "is not a small text file"],
  ].map((row, index) => [index, ...row]),
)("mistake %i names its file", async (_, own, parent, message) => {
  await expect(resolve(`extends: acme/rules\n${own}`, parent)).rejects.toThrow(message);
});

test("so does a mistake that only the caller can see", async () => {
  const check = () => [{ path: ["models", "deep"], message: "has no price." }];
  const resolving = resolve("extends: acme/rules\nmodels: { fast: a }", "models: { deep: b }", check);
  await expect(resolving).rejects.toThrow(`${PARENT} Line 1: \`models.deep\` has no price.`);
});

test.each([
  ["rival/rules", "must name a repository of Acme"],
  ["acme-rival/rules", "must name a repository of Acme"],
  ["acme/..", "must name a repository, such as"],
  ["acme/rules/../../rival/rules", "must name a repository, such as"],
  ["[acme/rules]", "must name a repository, such as"],
])("extends: %s is refused unread", async (typed, message) => {
  const read = () => expect.unreachable();
  await expect(resolveConfig(`extends: ${typed}`, { owner: "Acme", read }, () => [])).rejects.toThrow(message);
});

test("a parent that cannot be read stops the run, with how to grant access", async () => {
  await expect(resolve("extends: acme/gone", "")).rejects.toMatchObject({
    message: expect.stringContaining("acme/gone"),
    fix: expect.stringContaining("`config-token`"),
  });
});
