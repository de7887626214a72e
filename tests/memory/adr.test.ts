import fc from "fast-check";
import { expect, test } from "vitest";
import { isAdr, parseAdrs } from "../../src/memory/adr.ts";
import { withoutSuperseded } from "../../src/memory/decisions.ts";

const parse = (files) =>
  withoutSuperseded(parseAdrs(Object.entries(files).map(([path, text]) => ({ path, text, url: "" }))));
const one = (text) => parse({ "docs/adr/0007-queue.md": text })[0];

const nygard = (status) =>
  `# 7. Use a queue\n\nDate: 2026-01-05\n\n## Status\n\n${status}\n\n## Context\n\nCron is slow.\n\n## Decision\n\nInvoices go through a queue.\n\n## Consequences\n\nOne more server.\n`;
const madr = (top) =>
  `${top}\n# Use a queue\n\n## Decision Drivers\n\n* Speed\n\n## Decision Outcome\n\n<!-- Say why.\n# not a heading -->\nInvoices go through a queue.\n\n### Consequences\n\n* Good\n`;

test.each([
  ["Nygard's form", nygard("Accepted")],
  ["CRLF and a byte order mark", `\ufeff${nygard("Accepted").replaceAll("\n", "\r\n")}`],
  ["front matter", madr("---\n# Optional\nstatus: accepted\n---")],
  ["trailing spaces", madr("---\nstatus: accepted\n---").replaceAll("\n", "  \n")],
  ["no-break spaces in headings", nygard("Accepted").replaceAll("# ", "#\u00a0")],
  ["no status", madr("")],
  ["numbered and bold headings", nygard("Accepted").replace("## Decision", "## 3. **Decision:**")],
  ["underlined headings", nygard("Accepted").replace(/^#+ (.*)$/gm, "$1\n=====")],
  ["a comment in a script", nygard("Accepted").replace("Cron is slow.", "```sh\n# Decision\nls\n```")],
  ["one that supersedes another", nygard("Accepted\n\nSupersedes [2. Use cron](0002-cron.md)")],
  ["one that is partly superseded", nygard("Accepted, partially superseded by ADR-9")],
])("reads an ADR in force: %s", (_, text) => {
  expect(one(text)).toMatchObject({
    id: "adr-7",
    title: expect.stringMatching(/Use a queue$/),
    text: "Invoices go through a queue.",
  });
});

test.each([
  nygard("Superceded by [9. Use cron](0009-cron.md)"),
  nygard("Accepted\n\nSuperseded by ADR-9"),
  nygard("**Deprecated**"),
  nygard("Proposed"),
  nygard("Rejected").replaceAll("\n", "\r\n"),
  madr('---\nstatus: "rejected"\n---'),
  madr("* Status: superseded by [ADR-9](9.md)"),
  madr("**Status:** Draft"),
  madr("| Status | Withdrawn |"),
  nygard("").replace("## Status", "## Status: Rejected"),
])("leaves out an ADR that is not in force: %#", (text) => {
  expect(one(text)).toBeUndefined();
});

test("an ADR ends those that its status says it supersedes, unless it is only proposed", () => {
  const ids = (status) =>
    parse({ "adr/ADR-002.md": nygard("Accepted"), "adr/7.md": nygard(status) }).map(({ id }) => id);
  expect(ids("Accepted. Supersedes ADR-0002.")).toEqual(["adr-7"]);
  expect(ids("Proposed. Supersedes ADR-0002.")).toEqual(["adr-2"]);
});

test("files that share a number, or have none, are named by their path", () => {
  const files = { "adr/1-a.md": "# A", "adr/web/1-b.md": "# B", "adr/queues.md": "Use queues." };
  expect(parse(files).map(({ id }) => id)).toEqual(["adr-adr-1-a-md", "adr-adr-web-1-b-md", "adr-adr-queues-md"]);
});

test("an index and a template are no ADRs, but a decision about templates is", () => {
  const paths = ["README.md", "index.md", "template.md", "0000-adr-template.md", "a.png", "0004-email-templates.md"];
  expect(paths.filter(isAdr)).toEqual(["0004-email-templates.md"]);
});

test("any mix of an ADR's pieces gives at most one decision, and it says something", () => {
  const piece = fc.constantFrom(
    "# ",
    "## Status",
    "## Decision",
    "\n",
    "\r\n",
    "---",
    "```",
    "<!--",
    "-->",
    "a b",
    "- ",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
      const decision = one(`${pieces.join("")}x`);
      expect(decision.text.trim() || decision.title).not.toBe("");
    }),
    { seed: 17 },
  );
});

test.each([
  ["---\ntitle: Use Redis\n---\n\n## Status\n\nAccepted\n", ["Use Redis"]],
  ["---\ntitle: Use Redis\n---\n\n## Status\n\nSuperseded by 9\n", []],
  ["# Use Redis\n\n## Status\n\n~~Accepted~~ Deprecated\n", []],
  ["# Use Redis\n\n## Status\n\nAccepted\n\nDeprecated on Monday\n", []],
  ["# Use Redis\n\n## Status\n\n2024-03-01: Rejected\n", []],
  ["# Use Redis\n\n## Status\n\n- 2024-02-01: Proposed\n- 2024-03-01: Accepted\n", ["Use Redis"]],
  ["# Use Redis\n\n**Status**\n\nRejected\n", []],
])("%j is in force as %j", (head, titles) => {
  const file = { path: "docs/adr/0001-redis.md", text: `${head}\n## Decision\n\nUse Redis.\n`, url: "" };
  expect(parseAdrs([file]).map(({ title }) => title)).toEqual(titles);
});
