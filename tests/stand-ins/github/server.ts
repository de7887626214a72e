import { STATUS_CODES } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { listen, parseJson, send } from "../loopback.ts";
import { operationName, serveGraphql } from "./graphql/index.ts";
import { Refusal, Violation } from "./refusal.ts";
import { download } from "./rest/code.ts";
import { findOperation, serveRest } from "./rest/index.ts";

function route({ method, path, body }) {
  if (path.startsWith("/codeload/"))
    return { name: "codeload", open: true, serve: ({ world }) => download(world, path) };
  if (method === "POST" && /^(\/api)?\/graphql$/.test(path)) return { name: operationName(body), serve: serveGraphql };
  const operation = findOperation(method, path);
  return { name: operation?.id, serve: (request) => serveRest(operation, request) };
}

function respond({ open, serve }, request) {
  try {
    if (!open && !request.viewer) throw new Refusal(401, "Requires authentication");
    if (request.malformed) throw new Violation(400, "Problems parsing JSON");
    return serve(request);
  } catch (error) {
    if (error instanceof Violation) request.violate(error.message);
    else if (!(error instanceof Refusal)) request.violate(`the stand-in failed: ${error.stack}`);
    const { status, headers, message, errors } = error instanceof Refusal ? error : new Refusal(500, error.message);
    return { status, headers, body: { message, errors, status: String(status) } };
  }
}

async function firstFault(interceptors, request) {
  for (const intercept of [...interceptors]) {
    const fault = await intercept(request);
    if (fault?.status || fault?.drop) return fault;
  }
}

/** Logs each request, lets interceptors spoil it, and hands it to REST or GraphQL. */
export function serve({ gh, world, tokens, interceptors }) {
  return listen(async (req, res, text) => {
    const url = new URL(gh.url + req.url);
    const viewer = tokens.viewer(req.headers.authorization);
    const request = {
      method: req.method,
      // The prefix is Enterprise Server's; its GraphQL endpoint lies outside it.
      path: url.pathname.replace(/^\/api\/v3(?!\/graphql)/, ""),
      query: Object.fromEntries(url.searchParams),
      body: parseJson(text),
      login: viewer?.login,
      at: Date.now(),
    };
    const target = route(request);
    request.operation = target.name;
    gh.requests.push(request);

    const violate = (message: string) =>
      gh.violations.push(`${request.operation ?? `${req.method} ${req.url}`}: ${message}`);
    const details = { url, accept: req.headers.accept ?? "", malformed: text !== "" && !request.body };
    const handle = () => respond(target, { ...request, ...details, gh, world, tokens, viewer, violate });

    if (gh.latencyMs) await sleep(gh.latencyMs);
    const fault = await firstFault(interceptors, request).catch((error) => {
      violate(`an interceptor failed: ${error.stack}`);
      return { status: 500 };
    });
    if (fault?.after) handle();
    const response = fault ? { body: { message: STATUS_CODES[fault.status] }, ...fault } : handle();
    Object.assign(request, { status: fault?.drop ? 0 : (response.status ?? 200), endedAt: Date.now() });
    if (fault?.drop) res.destroy();
    else send(res, response);
  });
}
