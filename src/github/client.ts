import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/rest";

const TIMEOUT_MS = 30_000;
const TRIES = 4;
const MAX_RATE_WAITS = 8;
const MAX_WAIT_MS = 3_700_000;

export type Timing = {
  /** The first pause after a failure. Each later one is three times as long. */
  backoffMs: number;
  /** Between the writes of a bulk, as GitHub asks. */
  bulkGapMs: number;
};

export type Connection = {
  /** A function, for a token that expires. */
  token: string | (() => Promise<string>);
  baseUrl?: string | undefined;
  timing?: Partial<Timing> | undefined;
  /** Awaited before each request that creates content. */
  beforeCreate?: (() => Promise<void>) | undefined;
  /** Ends waits, though not requests. */
  signal?: AbortSignal | undefined;
};

export type GitHub = { octokit: Octokit; timing: Timing; owner: string; repo: string };

type HttpError = { status?: number; message?: string; response?: { headers: Record<string, string | undefined> } };

export const statusOf = (error: unknown): number | undefined => (error as HttpError).status;

/** The request may or may not have been carried out. Octokit gives a dropped socket the status 500. */
export const isUncertain = (error: unknown): boolean =>
  (statusOf(error) ?? 0) >= 500 || /^(Abort|Timeout)Error$/.test((error as Error).name);

/** How long GitHub asks us to wait, if this is a rate limit. */
function rateLimitWait({ status, message = "", response }: HttpError): number | undefined {
  const headers = response?.headers ?? {};
  if (status !== 403 && status !== 429) return undefined;
  if (headers["retry-after"]) return Number(headers["retry-after"]) * 1000;
  if (headers["x-ratelimit-remaining"] === "0")
    return Math.max(1000, Number(headers["x-ratelimit-reset"]) * 1000 - Date.now());
  return status === 429 || /rate limit/i.test(message) ? 60_000 : undefined;
}

/** The one place where a client is built: deadlines, rate limits, and retries of what is safe to repeat. */
export function connectGitHub(
  fullName: string,
  { token, baseUrl, beforeCreate, signal, ...connection }: Connection,
): GitHub {
  const [owner = "", repo = ""] = fullName.split("/");
  const timing = { backoffMs: 500, bulkGapMs: 1000, ...connection.timing };
  const silent = (): void => {};
  const octokit = new Octokit({
    baseUrl: (baseUrl || "https://api.github.com").replace(/\/$/, ""),
    userAgent: "council",
    log: { debug: silent, info: silent, warn: silent, error: silent },
  });

  octokit.hook.wrap("request", async (send, options) => {
    const creates = options.method === "POST" && !/^\s*query\b/.test(String(options.query ?? ""));
    const own = options.request?.signal;
    for (let failures = 0, waits = 0; ; ) {
      if (creates) await beforeCreate?.();
      options.headers.authorization = `token ${typeof token === "string" ? token : await token()}`;
      options.request = { ...options.request, signal: own ?? AbortSignal.timeout(TIMEOUT_MS) };
      try {
        const response = await send(options);
        // GraphQL reports its limit with the status 200.
        const limited = response.data?.errors?.some?.(({ type }: { type?: string }) => type === "RATE_LIMITED");
        if (limited && !response.data.data)
          throw Object.assign(new Error("GraphQL rate limit"), { status: 429, response });
        // Octokit swallows a body that breaks off, and hands back an empty one.
        if (
          !creates &&
          response.data === "" &&
          /json/.test(response.headers["content-type"] ?? "") &&
          !options.mediaType.format
        ) {
          throw Object.assign(new Error("GitHub's answer broke off"), { status: 502 });
        }
        return response;
      } catch (error) {
        const wait = rateLimitWait(error as HttpError);
        if (wait !== undefined && wait <= MAX_WAIT_MS && ++waits <= MAX_RATE_WAITS)
          await sleep(wait, undefined, { signal });
        else if (!creates && !own?.aborted && isUncertain(error) && ++failures < TRIES)
          await sleep(timing.backoffMs * 3 ** (failures - 1), undefined, { signal });
        else throw error;
      }
    }
  });
  return { octokit, timing, owner, repo };
}

/** A write can succeed and still fail to answer, so it is repeated only after `find` has not found it. */
export async function writeOnce<T>(
  { timing }: GitHub,
  write: () => Promise<T>,
  find: () => Promise<T | undefined>,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await write();
    } catch (error) {
      if (!isUncertain(error)) throw error;
      await sleep(timing.backoffMs * 4 * attempt); // Long enough for a write that GitHub is still working on to land.
      const found = await find();
      if (found) return found;
      if (attempt === TRIES) throw error;
    }
  }
}

type GraphqlError = { data?: unknown; errors?: { path?: (string | number)[] }[] };

/** Runs a query on this repository. Errors in the fields named by `optional` leave those fields empty. */
export async function query<T>(
  { octokit, owner, repo }: GitHub,
  text: string,
  variables: object = {},
  optional?: RegExp,
): Promise<T> {
  try {
    return (await octokit.graphql<{ repository: T }>(text, { owner, repo, ...variables })).repository;
  } catch (error) {
    const { data, errors } = error as GraphqlError;
    if (data && errors?.every(({ path }) => optional?.test(path?.join(".") ?? "")))
      return (data as { repository: T }).repository;
    throw error;
  }
}
