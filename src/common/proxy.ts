import { Failure } from "./failure.ts";

type Variables = Record<string, string | undefined>;

/** A proxy would take these for its own machine. */
const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

/** The lower-case name comes first, as it does for curl. */
const read = (env: Variables, name: string): string => env[name.toLowerCase()]?.trim() || env[name]?.trim() || "";

function proxyUrl(env: Variables, name: string): string {
  const typed = read(env, name);
  if (!typed) return "";
  const url = typed.includes("://") ? typed : `http://${typed}`;
  if (URL.canParse(url) && /^https?:/i.test(url)) return url;
  // The value is not shown, as it may hold a password.
  throw new Failure(`${name} is not the URL of an HTTP proxy.`, "Set it to one such as http://proxy.example:3128.");
}

/** To most tools a name stands for itself and its subdomains. Undici needs each of the two spelled out. */
function directHosts(env: Variables): string {
  const typed: string[] = read(env, "NO_PROXY").match(/[^\s,]+/g) ?? [];
  if (typed.includes("*")) return "*";
  const names = typed.map((name) => name.replace(/^\*?\./, ""));
  return [...LOOPBACK, ...names.flatMap((name) => [name, `.${name}`])].join(",");
}

/** Sends every `fetch` of this process through HTTPS_PROXY or HTTP_PROXY, less the hosts in NO_PROXY. */
export async function useProxy(env: Variables): Promise<void> {
  const httpProxy = proxyUrl(env, "HTTP_PROXY");
  const httpsProxy = proxyUrl(env, "HTTPS_PROXY");
  if (!httpProxy && !httpsProxy) return;

  const { EnvHttpProxyAgent, setGlobalDispatcher } = await import("undici");
  // The agent warns that it is experimental, which is nothing that a user can act on.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    setGlobalDispatcher(new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy: directHosts(env) }));
  } finally {
    process.emitWarning = emitWarning;
  }
}
