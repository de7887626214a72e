import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

/** Serves `handle` on a free loopback port. Closing cuts off whatever is still open. */
export async function listen(handle: (req: IncomingMessage, res: ServerResponse, body: string) => Promise<void>) {
  // Idle sockets stay open, or a client could reuse one just as the server closes it.
  const server = createServer({ keepAliveTimeout: 0 }, (req, res) => {
    const chunks: Buffer[] = [];
    req.on("data", (chunk) => chunks.push(chunk));
    req.on("end", () => handle(req, res, Buffer.concat(chunks).toString()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

export function send(res: ServerResponse, { status = 200, headers = {}, body = undefined as unknown }) {
  const raw = body === undefined || typeof body === "string" || Buffer.isBuffer(body);
  const type = raw ? "text/plain; charset=utf-8" : "application/json; charset=utf-8";
  res.statusCode = status;
  for (const [name, value] of Object.entries({ "content-type": type, ...headers })) res.setHeader(name, value);
  res.end(raw ? body : JSON.stringify(body));
}

export function parseJson(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
