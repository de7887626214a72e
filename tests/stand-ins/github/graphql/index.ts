import {
  buildClientSchema,
  executeSync,
  getOperationAST,
  getVariableValues,
  NoDeprecatedCustomRule,
  parse,
  specifiedRules,
  validate,
} from "graphql";
import { lazy, readPublished } from "../published.ts";
import { Refusal, Violation } from "../refusal.ts";
import { fieldsOf, pagingProblems } from "./connection.ts";
import { mutations } from "./mutations.ts";
import { queries } from "./queries.ts";

const ROOT = { ...queries, ...mutations };
const ERROR_TYPES = { 403: "FORBIDDEN", 404: "NOT_FOUND", 422: "UNPROCESSABLE" };
// Ignoring any other argument would give a wrong answer quietly.
const ARGUMENTS =
  /^(first|last|after|before|states|itemTypes|content|id|owner|name|number|expression|oid|branch|input)$/;
const FIELD_ARGUMENTS = ["pullRequests.orderBy", "issues.orderBy", "issues.filterBy"];

const schema = lazy(() => {
  const published = readPublished("graphql-schema/schema.json");
  return buildClientSchema(published.data ?? published, { assumeValid: true });
});

const compiled = new Map();

function compile(query: string) {
  if (compiled.has(query)) return compiled.get(query);
  if (compiled.size >= 500) compiled.clear();
  try {
    const document = parse(query);
    compiled.set(query, {
      document,
      errors: validate(schema(), document, [...specifiedRules, NoDeprecatedCustomRule]),
    });
  } catch (error) {
    compiled.set(query, { errors: [error] });
  }
  return compiled.get(query);
}

export const operationName = (body) => body?.operationName ?? body?.query?.match?.(/\b(?:query|mutation)\s+(\w+)/)?.[1];

function fieldResolver(source, args, request, { parentType, fieldName, fieldNodes }) {
  const given = fieldNodes[0].arguments.map(({ name }) => name.value);
  const unknown = given.find((name) => !ARGUMENTS.test(name) && !FIELD_ARGUMENTS.includes(`${fieldName}.${name}`));
  if (!(fieldName in source) || unknown) {
    throw new Violation(422, `${parentType}.${fieldName}${unknown ? `(${unknown})` : ""} is not implemented`);
  }
  return typeof source[fieldName] === "function" ? source[fieldName](args, request) : source[fieldName];
}

export function serveGraphql(request) {
  const { gh, tokens, viewer, body, violate } = request;
  const reject = (messages: string[]) => {
    for (const message of messages) violate(message);
    return { body: { errors: messages.map((message) => ({ message })) } };
  };

  const { document, errors: invalid } = compile(body?.query);
  if (invalid.length) return reject(invalid.map((error) => error.message));
  const operation = getOperationAST(document, body.operationName);
  if (!operation) return reject(["An operation name is required"]);
  const variables = getVariableValues(schema(), operation.variableDefinitions, body.variables ?? {});
  const problems =
    variables.errors?.map((error) => error.message) ?? pagingProblems(operation, document, variables.coerced);
  if (problems.length) return reject(problems);

  // GitHub does not say how a batch counts against its limits, so assume the worst.
  const creations = fieldsOf(operation, document).filter(({ name }) => /^(add|submit)/.test(name.value));
  tokens.spend(viewer, creations.length, gh.limits);

  const { data, errors } = executeSync({
    schema: schema(),
    document,
    operationName: body.operationName,
    variableValues: body.variables,
    rootValue: ROOT,
    contextValue: request,
    fieldResolver,
  });
  const toJson = ({ originalError: cause, message, path, locations }) => {
    if (cause instanceof Violation || !(cause instanceof Refusal)) violate(message);
    return { type: ERROR_TYPES[cause?.status], path, locations, message: cause?.errors?.[0] ?? message };
  };
  return { body: { data, errors: errors?.map(toJson) } };
}
