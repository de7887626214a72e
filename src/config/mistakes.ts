import type * as z from "zod";
import { nearMiss } from "../common/names.ts";
import type { Path } from "./file.ts";
import { jsonSchema } from "./schema.ts";

export type Mistake = { path: Path; message: string };

type Issue = z.core.$ZodIssue;
type JsonSchema = { properties?: Record<string, JsonSchema>; additionalProperties?: JsonSchema; anyOf?: JsonSchema[] };

const PROVIDER_HINT = "The Action's input `provider`, or the variable `COUNCIL_PROVIDER`, chooses that.";

/** The settings that may stand under `path`. */
function keysAt(path: Path, schema: JsonSchema | undefined = jsonSchema()): string[] {
  if (schema.anyOf) return schema.anyOf.flatMap((form) => keysAt(path, form));
  const [key, ...rest] = path;
  if (key === undefined) return Object.keys(schema.properties ?? {});
  const inner = schema.properties?.[String(key)] ?? schema.additionalProperties;
  return inner ? keysAt(rest, inner) : [];
}

function didYouMean(typed: string, names: string[]): string {
  const meant = names.length > 0 ? nearMiss(typed.toLowerCase(), names) : undefined;
  return meant ? `Did you mean \`${meant}\`?` : "";
}

function hintFor(key: string, path: Path): string {
  if (key === "provider") return PROVIDER_HINT;
  const topLevel = keysAt([]);
  if (topLevel.includes(key)) return "It belongs at the top level.";
  const parent = topLevel.find((each) => keysAt([each]).includes(key));
  return parent ? `It belongs under \`${parent}\`.` : didYouMean(key, keysAt(path));
}

const isOtherForm = ({ code, path }: Issue): boolean => code === "invalid_type" && path.length === 0;

/** Says what zod found in the config's own terms. */
export function mistakesOf(issue: Issue): Mistake[] {
  const { path } = issue;
  if (issue.code === "unrecognized_keys")
    return issue.keys.map((key) => ({ path: [...path, key], message: `is not a setting. ${hintFor(key, path)}` }));
  if (issue.code === "invalid_value") {
    const values = issue.values.map(String);
    return [{ path, message: `must be one of ${values.join(", ")}. ${didYouMean(String(issue.input), values)}` }];
  }
  // Of a setting with several forms, only the form that was typed has anything to say.
  const typedForm = issue.code === "invalid_union" ? issue.errors.find((form) => !form.some(isOtherForm)) : undefined;
  if (typedForm) return typedForm.flatMap((inner) => mistakesOf({ ...inner, path: [...path, ...inner.path] }));
  return [
    { path, message: `is not valid (${issue.message.replace(/^Invalid input:? ?/, "") || "it has another form"}).` },
  ];
}
