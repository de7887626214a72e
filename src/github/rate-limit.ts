const DEFAULT_WAIT_MS = 60_000;
/** The budget is spent, or the query costs more than is left of it. */
const GRAPHQL_LIMITS = ["RATE_LIMIT", "RATE_LIMITED"];

type Refusal = {
  status?: number;
  message?: string;
  response?: { headers: Record<string, string | undefined>; data?: unknown };
};

/** GraphQL reports a limit in the body, with the status 200. */
export function isGraphqlLimit(body: unknown): boolean {
  const { errors } = Object(body);
  return Array.isArray(errors) && errors.some((error) => GRAPHQL_LIMITS.includes(error?.type));
}

/** How long GitHub asks us to wait, if this error is a rate limit. */
export function rateLimitWaitMs(error: unknown): number | undefined {
  const { status, message = "", response } = error as Refusal;
  if (status !== 403 && status !== 429) return undefined;
  const { "retry-after": after, "x-ratelimit-remaining": left, "x-ratelimit-reset": reset } = response?.headers ?? {};
  if (after) return Number(after) * 1000;
  const budgetIsShort = left === "0" || isGraphqlLimit(response?.data);
  if (budgetIsShort && reset) return Math.max(1000, Number(reset) * 1000 - Date.now());
  return status === 429 || /rate limit/i.test(message) ? DEFAULT_WAIT_MS : undefined;
}
