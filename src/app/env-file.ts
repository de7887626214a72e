import { existsSync, readFileSync } from "node:fs";
import { parse } from "dotenv";
import { requireText } from "../common/bytes.ts";

/** Adds the variables that are not set. Node's own loader misreads the name after a byte order mark or a line of spaces. */
export function loadEnvFile(path: string, env: NodeJS.ProcessEnv): void {
  if (!existsSync(path)) return;
  const variables = parse(requireText(readFileSync(path)));
  for (const [name, value] of Object.entries(variables)) env[name] ??= value;
}
