import { canRead, checkWrite } from "../access.ts";
import { lazy } from "../published.ts";
import { found, Refusal, Violation } from "../refusal.ts";
import { appRoutes } from "./app.ts";
import { codeRoutes } from "./code.ts";
import { conversationRoutes } from "./conversation.ts";
import { loadOperations } from "./openapi.ts";
import { statusRoutes } from "./statuses.ts";

const ROUTES = { ...appRoutes, ...codeRoutes, ...conversationRoutes, ...statusRoutes };
const operations = lazy(() => loadOperations(Object.keys(ROUTES)));

export const findOperation = (method: string, path: string) =>
  operations().find((it) => it.method === method && it.pattern.test(path));

export function serveRest(operation, request) {
  const { gh, world, tokens, viewer, method, path, query, body = {} } = request;
  if (!operation) throw new Violation(404, "Not Found: the stand-in has no such route");
  const inPath = Object.entries(path.match(operation.pattern).groups ?? {});
  const params = { ...query, ...Object.fromEntries(inPath.map(([name, value]) => [name, decodeURIComponent(value)])) };
  const problem = operation.problemWith(params, body);
  if (problem) throw new Violation(422, `Invalid request: ${problem}`);

  if (operation.id in appRoutes) {
    if (viewer.installation) throw new Refusal(401, "A JSON web token could not be decoded");
    return ROUTES[operation.id]({ ...request, params });
  }

  const repo = world.repo(`${params.owner}/${params.repo}`);
  found(canRead(viewer, repo));
  const number = params.pull_number ?? params.issue_number;
  const issue = number === undefined ? undefined : found(repo.issues.get(number));
  if (params.pull_number) found(issue.isPull);
  if (method !== "GET") checkWrite(viewer, repo);
  if (method === "POST") tokens.spend(viewer, 1, gh.limits);
  return ROUTES[operation.id]({ ...request, params, body, repo, issue });
}
