import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { workflowFor } from "../src/cli/setup/workflow.ts";
import { jsonSchema } from "../src/config/schema.ts";
import { loadConfig } from "../src/pipeline/2-load-config.ts";
import { directFlagRows, flagRows } from "../src/pipeline/help.ts";
import { ROOT, runProgram } from "./support/processes.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");

test("the README's workflow is the one that init writes", () => expect(read("README.md")).toContain(workflowFor({})));

test("the docs list every flag and every setting, and their config is valid", () => {
  for (const [flag, about] of [...flagRows(), ...directFlagRows()])
    expect(read("docs/commands.md")).toContain(`| \`${flag.replaceAll("|", "\\|")}\` | ${about} |`);
  for (const [key, { properties }] of Object.entries(jsonSchema().properties)) {
    for (const name of properties ? Object.keys(properties).map((inner) => `${key}.${inner}`) : [key])
      expect(read("docs/config.md")).toContain(`| \`${name}\` |`);
  }
  expect(loadConfig(/```yaml\n([^`]*)/.exec(read("docs/config.md"))[1]).threads).toBe("blockers");
  expect(loadConfig(read(".github/council.yml")).ignore).toHaveLength(2);
});

test("links between the pages lead somewhere", () => {
  for (const page of [
    "README.md",
    "CONTRIBUTING.md",
    ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`),
  ]) {
    const targets = [...read(page).matchAll(/\]\((?!http)([^)#]+)/g)].map(([, target]) =>
      join(ROOT, dirname(page), target),
    );
    expect(targets.filter((target) => !existsSync(target))).toEqual([]);
  }
});

test.each([
  ["review", /Council: 1 blocker[\s\S]*Thread on src\/charge.ts:9[\s\S]*Found by 3 of 3 seats/],
  ["huddle", /Huddle: [\s\S]*Recommendation/],
  ["decision", /Debate[\s\S]*Decision: /],
])("the demo replays the %s scene whole, and credits no model", async (scene, expected) => {
  const { code, stdout } = await runProgram("npm", ["run", "--silent", "demo", "--", scene]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(expected)]);
  expect(stdout).toMatch(/^This is a replay/);
  expect(stdout).not.toMatch(/claude-|\d s · | dropped( in [^:]+)?: |Not addressed|not checked by/);
});
