import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { Probot } from "probot";
import { Failure, messageOf } from "../../common/failure.ts";
import type { AppContext } from "../context.ts";
import { errorFields } from "../log.ts";
import type { ServerSettings } from "../settings.ts";
import type { RunningApp } from "../start.ts";
import { matchesSecret, SignedBodies } from "./signed-bodies.ts";

/** GitHub gives up on a delivery after 10 s, and Enterprise Server after 30. */
const TIMEOUTS = { requestTimeout: 30_000, headersTimeout: 10_000, connectionsCheckingInterval: 5000 };

type Reply = { status: number; text: string; type?: string };
type Route = (request: IncomingMessage) => Promise<Reply>;
type Webhook = Parameters<Probot["receive"]>[0];

const UNAVAILABLE: Reply = { status: 503, text: "Council cannot serve this now." };
const REFUSALS = {
  "too large": { status: 413, text: "The body is too large." },
  unsigned: { status: 401, text: "The signature does not match WEBHOOK_SECRET." },
  "no room": UNAVAILABLE,
};

function parseObject(text: string): object | undefined {
  try {
    return Object(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Probot's own route would answer 202 after nine seconds, stored or not, and holds a body of any size. */
function webhookRoute(probot: Probot, { intake, context }: RunningApp, secret: string): Route {
  const bodies = new SignedBodies(secret);
  return async (request) => {
    const { "x-github-event": name, "x-github-delivery": id, "x-hub-signature-256": signature } = request.headers;
    if (!name || !id || !signature) return { status: 400, text: "A GitHub header is missing." };
    const body = await bodies.read(request, String(signature));
    if ("refused" in body) return REFUSALS[body.refused];
    const payload = parseObject(body.text);
    if (!payload) return { status: 400, text: "The body is not JSON." };

    try {
      // This awaits the app's handlers, as `probot.receive` does, but does not put the payload in a debug log.
      await probot.webhooks.receive({ id, name, payload } as Webhook);
    } catch {
      return UNAVAILABLE; // The handler has logged why.
    }
    const outcome = intake.outcomeOf(payload);
    context.metrics.deliveries.inc({ outcome });
    return { status: 200, text: outcome };
  };
}

function healthRoute({ database }: AppContext): Route {
  return async () => {
    if (!database.hasRoom()) return { status: 503, text: "The disk is nearly full." };
    await database.sql("select 1");
    return { status: 200, text: "ok" };
  };
}

function metricsRoute({ metrics: { registry } }: AppContext, token: string): Route {
  return async ({ headers: { authorization = "" } }) => {
    if (!matchesSecret(authorization, `Bearer ${token}`))
      return { status: 401, text: "Send COUNCIL_METRICS_TOKEN as a bearer token." };
    return { status: 200, text: await registry.metrics(), type: registry.contentType };
  };
}

export async function listen(probot: Probot, app: RunningApp, settings: ServerSettings): Promise<Server> {
  const { context } = app;
  const routes = new Map([
    [`POST ${settings.WEBHOOK_PATH}`, webhookRoute(probot, app, settings.WEBHOOK_SECRET)],
    ["GET /healthz", healthRoute(context)],
  ]);
  if (settings.COUNCIL_METRICS_TOKEN) routes.set("GET /metrics", metricsRoute(context, settings.COUNCIL_METRICS_TOKEN));

  async function replyTo(request: IncomingMessage): Promise<Reply> {
    const route = routes.get(`${request.method} ${request.url?.split("?")[0]}`);
    if (!route) return { status: 404, text: "Not found." };
    return route(request).catch((error) => {
      // Anyone can break a request off, and must not fill the log that way.
      if (!request.errored) context.log.error(errorFields(error), "A request failed");
      return UNAVAILABLE;
    });
  }

  const server = createServer(TIMEOUTS, async (request, response) => {
    const { status, text, type = "text/plain" } = await replyTo(request);
    if (context.stopping.aborted) response.setHeader("connection", "close");
    response.writeHead(status, { "content-type": type }).end(text);
  });
  await once(server.listen(settings.PORT, settings.HOST), "listening").catch((error) => {
    throw new Failure(`The App cannot listen: ${messageOf(error)}.`, "Set PORT or HOST to another.");
  });
  return server;
}
