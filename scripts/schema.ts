import { writeFileSync } from "node:fs";
import { jsonSchema } from "../src/config/schema.ts";
import { reportJsonSchema } from "../src/report/json-schema.ts";

const SCHEMAS = { "council.schema.json": jsonSchema(), "docs/report.schema.json": reportJsonSchema() };

for (const [path, schema] of Object.entries(SCHEMAS))
  writeFileSync(new URL(`../${path}`, import.meta.url), `${JSON.stringify(schema, null, 2)}\n`);
