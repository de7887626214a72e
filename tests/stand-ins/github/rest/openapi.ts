import { Ajv } from "ajv";
import { lazy, readPublished } from "../published.ts";

const ajv = lazy(() => {
  const formats = { "date-time": /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/, int64: true };
  // A URL holds only strings, so its values are coerced. A body's are not.
  return { url: new Ajv({ strict: false, formats, coerceTypes: true }), body: new Ajv({ strict: false, formats }) };
});

/** Inlines references, and closes objects so that a misspelt property is caught. */
function tighten(node, spec) {
  if (Array.isArray(node)) return node.map((item) => tighten(item, spec));
  if (typeof node !== "object" || node === null) return node;
  if (node.$ref)
    return tighten(
      node.$ref
        .split("/")
        .slice(1)
        .reduce((parent, key) => parent[key], spec),
      spec,
    );
  const copy = Object.fromEntries(Object.entries(node).map(([key, value]) => [key, tighten(value, spec)]));
  // Ajv refuses `nullable` on a schema with no type of its own.
  if (!copy.type) delete copy.nullable;
  return copy.type === "object" && copy.properties ? { additionalProperties: false, ...copy } : copy;
}

function checker(part: "url" | "body", schema) {
  const compiled = lazy(() => ajv()[part].compile(schema));
  return (value) => {
    if (compiled()(value)) return undefined;
    const [{ instancePath, message, params }] = compiled().errors;
    return `${part}${instancePath} ${message} ${params.additionalProperty ?? ""}`.trim();
  };
}

function toOperation(method: string, template: string, id: string, { parameters = [], requestBody }) {
  const spansSegments = (name: string) => parameters.some((it) => it.name === name && it["x-multi-segment"]);
  const pattern = template.replace(/\/\{(\w+)\}/g, (_, name) =>
    spansSegments(name) ? `(?:/|$)(?<${name}>.*)` : `/(?<${name}>[^/]+)`,
  );
  const checkUrl = checker("url", {
    type: "object",
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter((it) => it.required).map((it) => it.name),
    additionalProperties: false,
  });
  const checkBody = checker(
    "body",
    requestBody?.content["application/json"].schema ?? { type: "object", maxProperties: 0 },
  );
  return {
    id,
    method: method.toUpperCase(),
    pattern: new RegExp(`^${pattern}$`),
    /** Also gives `params` their published types. */
    problemWith: (params, body) => checkUrl(params) ?? checkBody(body),
  };
}

/** The named operations, as GitHub's OpenAPI description defines them. */
export function loadOperations(ids: string[]) {
  const spec = readPublished("openapi/generated/api.github.com.json");
  const operations = [];
  for (const [template, methods] of Object.entries(spec.paths)) {
    for (const [method, { operationId, parameters, requestBody }] of Object.entries(methods)) {
      if (!ids.includes(operationId)) continue;
      operations.push(toOperation(method, template, operationId, tighten({ parameters, requestBody }, spec)));
    }
  }
  return operations;
}
