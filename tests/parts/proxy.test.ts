import dns from "node:dns";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { useProxy } from "../../src/common/proxy.ts";
import { connectGitHub } from "../../src/github/client.ts";
import { connectModels } from "../../src/model/connect.ts";
import { API_KEY, useWorlds } from "../support/world.ts";

const start = useWorlds();
const direct = getGlobalDispatcher();
// Every name is this machine, so a request that avoids the proxy stays here too.
beforeEach(() => {
  const { lookup } = dns;
  vi.spyOn(dns, "lookup").mockImplementation((_, ...rest) => lookup("127.0.0.1", ...rest));
});
afterEach(() => {
  vi.restoreAllMocks();
  setGlobalDispatcher(direct);
});

/** A proxy that takes every name to be this machine, and notes whom it was asked for. */
async function startProxy() {
  const tunnels = [];
  const sockets = [];
  const server = createServer().on("connect", ({ url, headers }, client) => {
    const { hostname, port } = new URL(`http://${url}`);
    tunnels.push({ hostname, login: headers["proxy-authorization"] });
    const target = connect(Number(port), "127.0.0.1");
    sockets.push(client, target);
    for (const socket of [client, target]) socket.on("error", () => client.destroy());
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(target).pipe(client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return { address: `127.0.0.1:${server.address().port}`, tunnels };
}

const named = (url, name) => url.replace("127.0.0.1", name);

test("a whole review reaches GitHub and the model through the proxy, with its login", async () => {
  const { gh, model, pull, deliver } = await start();
  const { address, tunnels } = await startProxy();
  await useProxy({ HTTP_PROXY: `http://ann:p%40ss@${address}` });
  const { end } = await deliver(pull().comment("/council"), {
    github: connectGitHub("acme/shop", { token: "token", baseUrl: named(gh.url, "github.test") }),
    model: connectModels({ ANTHROPIC_API_KEY: API_KEY, ANTHROPIC_BASE_URL: named(model.url, "model.test") }),
  });
  expect(end).toBe("verdict");
  expect(new Set(tunnels.map(({ hostname }) => hostname))).toEqual(new Set(["github.test", "model.test"]));
  expect(tunnels[0].login).toBe(`Basic ${btoa("ann:p@ss")}`);
});

test.each([
  ["git.corp.test", "", true],
  ["git.corp.test", "other.test, GIT.corp.test", false],
  ["git.corp.test", "other.test,*", false],
  ["git.corp.test", "corp.test", false],
  ["git.corp.test", "*.corp.test", false],
  ["git.corp.test", "orp.test", true],
  ["127.0.0.1", "", false],
])("https://%s with NO_PROXY=%j goes through HTTPS_PROXY: %s", async (host, NO_PROXY, isProxied) => {
  const { address, tunnels } = await startProxy();
  await useProxy({ https_proxy: ` ${address} `, NO_PROXY });
  // The proxy's own port speaks no TLS, so the request fails on either route.
  await expect(fetch(`https://${named(address, host)}`)).rejects.toThrow();
  expect(tunnels.length > 0).toBe(isProxied);
});

test("with no proxy nothing changes, and a bad one is refused without being shown", async () => {
  await useProxy({ HTTPS_PROXY: "", NO_PROXY: "example.com" });
  expect(getGlobalDispatcher()).toBe(direct);
  await expect(useProxy({ HTTPS_PROXY: "socks5://ann:secret@127.0.0.1:9" })).rejects.toThrow(
    /^HTTPS_PROXY is not the URL of an HTTP proxy\.$/,
  );
});
