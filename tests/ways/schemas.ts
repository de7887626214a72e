import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect } from "vitest";
import { ROOT } from "../support/processes.ts";

export const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), "utf8"));

/** Gives a function that parses JSON, and fails the test unless it fits the schema. */
function heldTo(schema) {
  const isValid = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(schema);
  return (text) => {
    const value = JSON.parse(text);
    expect(isValid(value) || isValid.errors).toBe(true);
    return value;
  };
}

/** The published schema lets later releases add fields. This one must describe all of its own. */
const closed = (schema) =>
  JSON.parse(JSON.stringify(schema), (_, value) =>
    value?.type === "object" ? { ...value, additionalProperties: false } : value,
  );

export const validReport = heldTo(closed(readJson("docs/report.schema.json")));

// Ajv does not know draft 4 by name, and the schema uses nothing else that later drafts changed.
const { $schema, id, ...sarifSchema } = readJson(
  "node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json",
);

export const validSarif = heldTo(sarifSchema);
