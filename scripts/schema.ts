import { writeFileSync } from "node:fs";
import { jsonSchema } from "../src/config/schema.ts";

writeFileSync(new URL("../council.schema.json", import.meta.url), `${JSON.stringify(jsonSchema(), null, 2)}\n`);
