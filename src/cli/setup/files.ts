import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { textOf } from "../../common/bytes.ts";
import { Failure } from "../../common/failure.ts";
import { CONFIG_PATHS } from "../../config/parse.ts";
import { gitIfAny } from "../../git/git.ts";
import { WORKFLOW_PATHS } from "./workflow.ts";

export type File = { path: string; text: string };

export const findRoot = (): Promise<string | undefined> => gitIfAny(process.cwd(), "rev-parse", "--show-toplevel");

async function readFirst(root: string, paths: readonly string[]): Promise<File | undefined> {
  const path = paths.find((each) => existsSync(join(root, each)));
  if (!path) return undefined;
  const text = textOf(await readFile(join(root, path)));
  if (text === undefined) throw new Failure(`${path} is not a text file.`, "Save it as UTF-8.");
  return { path, text };
}

/** The set-up as it is on disk, committed or not. */
export async function readSetup(root: string): Promise<{ config: File | undefined; workflow: File | undefined }> {
  const [config, workflow] = await Promise.all([readFirst(root, CONFIG_PATHS), readFirst(root, WORKFLOW_PATHS)]);
  return { config, workflow };
}
