import { createHash, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { Probot } from "probot";
import { Failure, messageOf } from "../common/failure.ts";
import type { Context } from "./context.ts";
import type { Intake } from "./intake.ts";
import { described } from "./log.ts";

/** GitHub sends nothing larger. */
const MAX_BODY_BYTES = 25 * 2 ** 20;

type Reply = [status: number, text: string, type?: string];
type Route = (request: IncomingMessage) => Promise<Reply>;

async function bodyOf(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  return bytes > MAX_BODY_BYTES ? undefined : Buffer.concat(chunks).toString();
}

function objectIn(text: string): object | undefined {
  try {
    return Object(JSON.parse(text));
  } catch {
    return undefined;
  }
}

const hash = (text: string): Buffer => createHash("sha256").update(text).digest();

function routesOf({ settings, database, metrics }: Context, probot: Probot, intake: Intake): Map<string, Route> {
  // Probot's own route would answer 202 after nine seconds, stored or not, and logs the payload of a failure.
  const webhook: Route = async (request) => {
    const { "x-github-event": event, "x-github-delivery": id, "x-hub-signature-256": signature } = request.headers;
    if (!event || !id || !signature) return [400, "A GitHub header is missing."];
    const body = await bodyOf(request);
    if (body === undefined) return [413, "The body is too large."];
    if (!body || !(await probot.webhooks.verify(body, String(signature)).catch(() => false)))
      return [401, "The signature does not match WEBHOOK_SECRET."];
    const payload = objectIn(body);
    if (!payload) return [400, "The body is not JSON."];
    const outcome = await intake.receive({ id: String(id), event: String(event), payload });
    metrics.deliveries.inc({ outcome });
    return [200, outcome];
  };
  const health: Route = () => database.sql("select 1").then(() => [200, "ok"]);
  const scrape: Route = async ({ headers: { authorization = "" } }) =>
    timingSafeEqual(hash(authorization), hash(`Bearer ${settings.COUNCIL_METRICS_TOKEN}`))
      ? [200, await metrics.registry.metrics(), metrics.registry.contentType]
      : [401, "Send COUNCIL_METRICS_TOKEN as a bearer token."];

  const routes = new Map([
    [`POST ${settings.WEBHOOK_PATH}`, webhook],
    ["GET /healthz", health],
  ]);
  return settings.COUNCIL_METRICS_TOKEN ? routes.set("GET /metrics", scrape) : routes;
}

export async function listen(context: Context, probot: Probot, intake: Intake): Promise<Server> {
  const { settings, log, stopping } = context;
  const routes = routesOf(context, probot, intake);
  async function reply(request: IncomingMessage): Promise<Reply> {
    try {
      return (await routes.get(`${request.method} ${request.url?.split("?")[0]}`)?.(request)) ?? [404, "Not found."];
    } catch (error) {
      log.error(described(error), "A request failed");
      return [503, "Council cannot serve this now."];
    }
  }

  const server = createServer(async (request, response) => {
    const [status, text, type = "text/plain"] = await reply(request);
    response.writeHead(status, { "content-type": type, ...(stopping.aborted && { connection: "close" }) }).end(text);
  });
  await once(server.listen(settings.PORT, settings.HOST), "listening").catch((error) => {
    throw new Failure(`The App cannot listen: ${messageOf(error)}.`, "Set PORT or HOST to another.");
  });
  return server;
}
