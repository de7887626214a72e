import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Failure } from "../common/failure.ts";
import { CONFIG_PATHS } from "../config/parse.ts";
import { gitIfAny } from "../git/git.ts";
import { HOME } from "../pipeline/help.ts";
import { WORKFLOW, WORKFLOW_PATH } from "./workflow.ts";

const CONFIG = `# yaml-language-server: $schema=https://raw.githubusercontent.com/${HOME}/v0/council.schema.json
# Every setting is optional: https://github.com/${HOME}/blob/main/docs/config.md
budget:
  per_run: 5 # dollars
  per_day: 20 # dollars for one pull request or issue
ignore: [] # paths that are never reviewed, as in .gitignore
`;

const NEXT = `
What is left:
  1. Add your key as a secret: gh secret set ANTHROPIC_API_KEY
  2. Commit these files and merge them into the default branch.
  3. Comment /council on a pull request.`;

export async function init(): Promise<number> {
  const root = await gitIfAny(process.cwd(), "rev-parse", "--show-toplevel");
  if (!root)
    throw new Failure(
      "This is not a git checkout.",
      "Run `council init` in the repository that Council should review.",
    );
  for (const [path, text] of [
    [WORKFLOW_PATH, WORKFLOW],
    [CONFIG_PATHS[0], CONFIG],
  ] as const) {
    const existing = [path, path.replace(/yml$/, "yaml")].find((each) => existsSync(join(root, each)));
    if (!existing) {
      await mkdir(dirname(join(root, path)), { recursive: true });
      await writeFile(join(root, path), text, { flag: "wx" });
    }
    console.log(existing ? `Kept ${existing}, which is already there.` : `Wrote ${path}`);
  }
  console.log(NEXT);
  return 0;
}
