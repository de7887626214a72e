import type { Failure } from "../common/failure.ts";
import { type ConfigFile, mistakeIn, parseFile } from "./file.ts";
import { type Mistake, mistakesOf } from "./mistakes.ts";
import { type Config, configSchema } from "./schema.ts";

export type { Mistake };

export const CONFIG_PATHS = [".github/council.yml", ".github/council.yaml"] as const;

/** Finds the mistakes that only the caller's tables can show, such as a model with no price. */
export type FindMistakes = (config: Config) => Mistake[];

export const isMapping = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Mappings merge key by key. Anything else, a list too, is replaced. */
function merged(below: unknown, above: unknown): unknown {
  if (!isMapping(below) || !isMapping(above)) return above;
  const changed = Object.entries(above).map(([key, value]) => [key, merged(below[key], value)]);
  return { ...below, ...Object.fromEntries(changed) };
}

/** Names the file of the first mistake, with all that are in that file. */
export function failureFor(mistakes: Mistake[], own: ConfigFile, parent?: ConfigFile): Failure {
  const placed = mistakes.map(({ path, message }) => {
    const isInherited = parent !== undefined && parent.locate(path).depth > own.locate(path).depth;
    const file = isInherited ? parent : own;
    const subject = path.length > 0 ? `\`${path.join(".")}\`` : "the file";
    return { name: file.name, detail: `Line ${file.locate(path).line}: ${subject} ${message.trim()}` };
  });
  const name = placed[0]?.name ?? own.name;
  const details = placed.filter((mistake) => mistake.name === name).map(({ detail }) => detail);
  return mistakeIn(name, details);
}

/** A file's settings, on top of its parent's, as a read-only config. A mistake throws, with its file, key and line. */
export function checkedConfig(check: FindMistakes, own: ConfigFile, parent?: ConfigFile): Config {
  const parsed = configSchema.safeParse(merged(parent?.data, own.data), { reportInput: true });
  if (!parsed.success) throw failureFor(parsed.error.issues.flatMap(mistakesOf), own, parent);
  const mistakes = check(parsed.data);
  if (mistakes.length > 0) throw failureFor(mistakes, own, parent);
  return parsed.data;
}

/** One file alone, with no regard to `extends`. */
export const parseConfig = (text: string | undefined, check: FindMistakes = () => []): Config =>
  checkedConfig(check, parseFile(CONFIG_PATHS[0], text));
