import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import type * as z from "zod";
import { Failure, messageOf } from "../common/failure.ts";
import { nearest } from "../common/names.ts";
import { type Config, configSchema, jsonSchema } from "./schema.ts";

export const CONFIG_PATHS = [".github/council.yml", ".github/council.yaml"] as const;

const MAX_CHARS = 100_000;
const MAX_MISTAKES = 5;

type Path = PropertyKey[];
/** A mistake that only the caller's tables can show, such as a model with no price. */
export type Mistake = { path: Path; message: string };

type JsonSchema = { properties?: Record<string, JsonSchema>; additionalProperties?: JsonSchema };

const keysAt = (path: Path): string[] =>
  Object.keys(
    path.reduce<JsonSchema | undefined>(
      (at, key) => at?.properties?.[String(key)] ?? at?.additionalProperties,
      jsonSchema(),
    )?.properties ?? {},
  );

function mistakesOf(issue: z.core.$ZodIssue): Mistake[] {
  const { path } = issue;
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => {
      const misplaced = ["", ...keysAt([])].find((parent) => keysAt(parent ? [parent] : []).includes(key));
      const meant =
        misplaced === undefined
          ? `Did you mean \`${nearest(key, keysAt(path))}\`?`
          : `It belongs ${misplaced ? `under \`${misplaced}\`` : "at the top level"}.`;
      return { path: [...path, key], message: `is not a setting. ${meant}` };
    });
  }
  if (issue.code !== "invalid_value")
    return [{ path, message: `is not valid (${issue.message.replace(/^Invalid input: /, "")}).` }];
  const values = issue.values.map(String);
  return [
    { path, message: `must be one of ${values.join(", ")}. Did you mean \`${nearest(String(issue.input), values)}\`?` },
  ];
}

function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return 0;
  const parent = path.length > 1 ? document.getIn(path.slice(0, -1), true) : document.contents;
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}

/** Text to a read-only config. A mistake throws, with its key, its line and the nearest valid name. */
export function parseConfig(source: string | undefined, check: (config: Config) => Mistake[] = () => []): Config {
  const failure = (details: string[]): Failure =>
    new Failure(
      `\`${CONFIG_PATHS[0]}\` has a mistake. ${details.slice(0, MAX_MISTAKES).join(" ")}`,
      "Correct it on the default branch, then try again.",
    );
  if (source && source.length > MAX_CHARS) throw failure([`It is over ${MAX_CHARS} characters.`]);
  const lineCounter = new LineCounter();
  // Text that is pasted from a web page or a word processor brings these along.
  const plain = (source ?? "")
    .replaceAll("\u00a0", " ")
    .replace(/\r\n?/g, "\n")
    .replace(/(?<=(?:^|[:,[-]) *)[“‘]([^“”‘’\n]*)[”’](?= *(?:[:,\]#]|$))/gm, (_, inner) => JSON.stringify(inner));
  const document = parseDocument(plain, { lineCounter, prettyErrors: false, merge: true, logLevel: "error" });
  const lineAt = (offset = 0): string => `Line ${lineCounter.linePos(offset).line}:`;
  const syntax = document.errors.map(({ pos, message }) => `${lineAt(pos[0])} ${message}.`);
  visit(document, {
    Alias(_, alias) {
      if (!alias.resolve(document))
        syntax.unshift(`${lineAt(alias.range?.[0])} a value that starts with \`*\` needs quotes.`);
    },
    // A key with nothing after it, as when all its entries are commented out, sets nothing.
    Pair: (_, { value }) => (isScalar(value) && value.value === null ? visit.REMOVE : undefined),
  });
  if (syntax.length) throw failure(syntax.slice(0, 1));

  let data: unknown;
  try {
    data = document.toJS() ?? {};
  } catch (error) {
    throw failure([`${messageOf(error)}.`]);
  }
  const parsed = configSchema.safeParse(data, { reportInput: true });
  const mistakes = parsed.success ? check(parsed.data) : parsed.error.issues.flatMap(mistakesOf);
  if (parsed.success && mistakes.length === 0) return parsed.data;
  throw failure(
    mistakes.map(
      ({ path, message }) =>
        `${lineAt(offsetOf(document, path))} ${path.length ? `\`${path.join(".")}\`` : "the file"} ${message}`,
    ),
  );
}
