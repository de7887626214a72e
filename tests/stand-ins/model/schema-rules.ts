const KEYWORDS = new Set(
  `type properties required additionalProperties items minItems enum const anyOf allOf
   $ref $defs definitions $schema title description default format pattern`.split(/\s+/),
);

export const resolveRef = (root, ref: string) =>
  ref
    .split("/")
    .slice(1)
    .reduce((schema, key) => schema?.[key], root);

/** Every schema within `schema`, following references. A reference back to an ancestor is marked and not followed. */
function* walk(schema, root = schema, ancestors = []) {
  const path = [...ancestors, schema];
  const target = schema.$ref?.startsWith("#") ? resolveRef(root, schema.$ref) : undefined;
  const recursive = path.includes(target);
  yield { schema, recursive, dangling: schema.$ref && !target };
  const children = [Object.values(schema.properties ?? {}), schema.items, schema.anyOf, schema.allOf];
  for (const child of [...children.flat(), !recursive && target]) if (child) yield* walk(child, root, path);
}

const optionalIn = ({ properties = {}, required = [] }) =>
  Object.keys(properties).filter((key) => !required.includes(key));

/** What the API refuses in strict tools and output formats. */
export function* schemaProblems(body) {
  const strict = (body.tools ?? []).filter((tool) => tool.strict).map((tool) => tool.input_schema);
  const nodes = [...strict, body.output_config?.format?.schema].flatMap((root) => (root ? [...walk(root)] : []));
  for (const { schema, recursive, dangling } of nodes) {
    for (const key of Object.keys(schema)) if (!KEYWORDS.has(key)) yield `schema keyword '${key}' is not supported`;
    if (recursive) yield "recursive schemas are not supported";
    if (dangling) yield `$ref '${schema.$ref}' must point into the same schema`;
    if (schema.anyOf && schema.type) yield "'anyOf' cannot be used beside 'type'";
    if (schema.minItems > 1) yield "'minItems' must be 0 or 1";
    if (/\(\?<?[=!]/.test(schema.pattern ?? "")) yield "'pattern' cannot use lookaround";
    if ([schema.type].flat().includes("object") && schema.additionalProperties !== false) {
      yield "'additionalProperties' must be false on every object";
    }
  }
  const schemas = nodes.map((node) => node.schema);
  if (strict.length > 20) yield "more than 20 strict tools";
  if (schemas.flatMap(optionalIn).length > 24) yield "more than 24 optional properties";
  if (schemas.filter((it) => it.anyOf || Array.isArray(it.type)).length > 16)
    yield "more than 16 union-typed properties";
}
