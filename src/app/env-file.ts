import { existsSync, readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { requireText } from "../common/bytes.ts";

/** Adds the variables that are not set. Node's own loader takes a byte order mark for part of the first name. */
export function loadEnvFile(path: string, env: NodeJS.ProcessEnv): void {
  if (!existsSync(path)) return;
  const variables = parseEnv(requireText(readFileSync(path)));
  for (const [name, value] of Object.entries(variables)) env[name] ??= value;
}
