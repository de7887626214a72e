import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/rest";
import { isGraphqlLimit, rateLimitWaitMs } from "./rate-limit.ts";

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

export type ClientOptions = {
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

type HttpError = { status?: number };
type Hook = Parameters<typeof Octokit.prototype.hook.wrap<"request">>[1];
type RequestOptions = Parameters<Hook>[1];
type Response = Awaited<ReturnType<Hook>>;

export const statusOf = (error: unknown): number | undefined => (error as HttpError).status;

/** The request may or may not have been carried out. Octokit gives a dropped socket the status 500. */
export const isUncertain = (error: unknown): boolean =>
  (statusOf(error) ?? 0) >= 500 || /^(Abort|Timeout)Error$/.test((error as Error).name);

function createsContent({ method, query }: RequestOptions): boolean {
  const isGraphqlQuery = /^\s*query\b/.test(String(query ?? ""));
  return method === "POST" && !isGraphqlQuery;
}

/** Octokit swallows a body that breaks off, and hands back an empty one. */
function brokeOff({ data, headers }: Response, { mediaType }: RequestOptions): boolean {
  const expectsJson = /json/.test(headers["content-type"] ?? "") && !mediaType.format;
  return expectsJson && data === "";
}

/** Throws for the failures that come with the status 200. */
function checkResponse(response: Response, options: RequestOptions): void {
  const creates = createsContent(options);
  // A mutation that gave data was partly carried out, so it must not be sent again.
  const canRepeat = !creates || !response.data?.data;
  if (isGraphqlLimit(response.data) && canRepeat)
    throw Object.assign(new Error("GraphQL rate limit"), { status: 429, response });
  if (!creates && brokeOff(response, options))
    throw Object.assign(new Error("GitHub's answer broke off"), { status: 502 });
}

/** Sends a request with a fresh token and a deadline. It waits out rate limits, and retries what is safe to repeat. */
function requestHook({ token, beforeCreate, signal }: ClientOptions, { backoffMs }: Timing): Hook {
  return async (send, options) => {
    const creates = createsContent(options);
    const callersDeadline = options.request?.signal;
    let failures = 0;
    let rateWaits = 0;

    /** Throws the error if the request must not be sent again. */
    async function pauseAfter(error: unknown): Promise<void> {
      const waitMs = rateLimitWaitMs(error);
      if (waitMs !== undefined) {
        rateWaits++;
        if (waitMs > MAX_WAIT_MS || rateWaits > MAX_RATE_WAITS) throw error;
        return sleep(waitMs, undefined, { signal });
      }
      failures++;
      const isWorthRepeating = !creates && !callersDeadline?.aborted && isUncertain(error);
      if (!isWorthRepeating || failures >= TRIES) throw error;
      return sleep(backoffMs * 3 ** (failures - 1), undefined, { signal });
    }

    while (true) {
      if (creates) await beforeCreate?.();
      options.headers.authorization = `token ${typeof token === "string" ? token : await token()}`;
      options.request = { ...options.request, signal: callersDeadline ?? AbortSignal.timeout(TIMEOUT_MS) };
      try {
        const response = await send(options);
        checkResponse(response, options);
        return response;
      } catch (error) {
        await pauseAfter(error);
      }
    }
  };
}

/** The one place where a client is built. */
export function connectGitHub(fullName: string, connection: ClientOptions): GitHub {
  const [owner = "", repo = ""] = fullName.split("/");
  const timing = { backoffMs: 500, bulkGapMs: 1000, ...connection.timing };
  const silent = (): void => {};
  const octokit = new Octokit({
    baseUrl: (connection.baseUrl || "https://api.github.com").replace(/\/$/, ""),
    userAgent: "council",
    log: { debug: silent, info: silent, warn: silent, error: silent },
  });
  octokit.hook.wrap("request", requestHook(connection, timing));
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
    const onlyOptionalFailed = errors?.every(({ path }) => optional?.test(path?.join(".") ?? ""));
    if (data && onlyOptionalFailed) return (data as { repository: T }).repository;
    throw error;
  }
}
