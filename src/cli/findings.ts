import { Failure } from "../common/failure.ts";
import { capitalised } from "../common/text.ts";
import { readStanding } from "../pipeline/dry-run.ts";
import { type Block, joined, labelled, md } from "../report/blocks.ts";
import { publicStanding } from "../report/json.ts";
import type { PublicFinding } from "../report/json-schema.ts";
import { toText } from "../report/markdown.ts";
import { standingLine } from "../report/standing.ts";
import { ACTIONS_ACCOUNT, conversationAt, githubFor } from "./github.ts";
import type { Options } from "./options.ts";
import { printMarkdown } from "./output.ts";
import { exitCodeFor, formatOf, printData } from "./result.ts";

function describe(finding: PublicFinding): Block[] {
  const { id, severity, path, line, title, text, fix, seats, folded, dismissed_by } = finding;
  const notes = [
    `found by ${seats.join(", ")}`,
    folded ? `folded: ${folded}` : "",
    dismissed_by ? `dismissed by ${dismissed_by}, which does not clear it` : "",
  ];
  return [
    md`**${capitalised(severity)}** ${{ code: id }} · ${{ code: `${path}:${line}` }} · ${title}`,
    text,
    labelled("Fix", fix),
    joined(notes.filter(Boolean), " · "),
  ];
}

/** `council findings --on URL`, from the records alone. Gives the exit code. */
export async function findings(options: Options): Promise<number> {
  const format = formatOf(options);
  if (!options.on) throw new Failure("`council findings` needs a pull request.", "Add --on URL.");
  const { repository, number } = conversationAt(options.on);
  const standing = await readStanding(await githubFor(repository), number, {
    account: options.account ?? ACTIONS_ACCOUNT,
  });
  const result = publicStanding(standing);
  if (format === "text") {
    const heading = md`## Council: ${standingLine(standing)}`;
    printMarkdown(toText([heading, ...result.findings.flatMap(describe)], { terminal: true }));
  } else printData(result, format);
  return exitCodeFor(result, options);
}
