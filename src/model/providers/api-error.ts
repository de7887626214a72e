import { messageOf } from "../../common/failure.ts";
import { MASK } from "../../common/secrets.ts";
import { clip } from "../../common/text.ts";

const MAX_WORDS = 300;

/** The fields that the errors of Anthropic's and OpenAI's packages have between them. */
type SdkError = {
  status?: number;
  headers?: Headers;
  type?: string | null;
  code?: unknown;
  errorCode?: string | null;
  apiMessage?: string | null;
  /** The body, or its `error`. Google sends a list. */
  error?: { message?: unknown; 0?: { error?: { message?: unknown } } };
};

/** `status` is 0 when the error came in mid-stream, or nothing came at all. */
type Signs = { status: number; codes: string; words: string; accepted: boolean };

const isInvalid = (status: number): boolean => [400, 413, 422].includes(status);

/** The first that fits is the cause. */
const CAUSES = {
  no_credentials: ({ status, words }) =>
    !status && /^Failed to (resolve AWS credentials|acquire Google OAuth|get token from azure)/.test(words),
  // Bedrock answers bad credentials with 403.
  bad_credentials: ({ status, words }) =>
    status === 401 || (status === 403 && /security token|signature|api key/i.test(words)),
  no_workspace: ({ status, words }) => status === 400 && /anthropic-workspace-id/i.test(words),
  spend_limit: ({ status, codes, words }) =>
    status === 402 ||
    /enforced_spend_limit_reached|insufficient_quota/.test(codes) ||
    (status === 400 && /credit balance|usage limits/i.test(words)),
  no_model: ({ status }) => status === 403 || status === 404,
  strict_tools: ({ status, words }) => isInvalid(status) && /grammar|strict|schema|structured.output/i.test(words),
  // OpenAI answers 429 to a request that no wait could fit into the key's limit.
  bad_request: ({ status, words }) => isInvalid(status) || (status === 429 && /^request too large/i.test(words)),
  rate_limit: ({ status, codes }) => status === 429 || /rate_limit|throttling|429/i.test(codes),
  overload: ({ status, codes }) => status === 529 || status === 503 || /overloaded|serviceUnavailable|503/i.test(codes),
  server_error: ({ status, codes }) =>
    status >= 500 || status === 408 || status === 409 || /api_error|server_error|internalServer/i.test(codes),
  unreachable: ({ status, accepted }) => !status && !accepted,
} satisfies Record<string, (signs: Signs) => boolean>;

type Cause = keyof typeof CAUSES;

export type ApiError = { cause: Cause | "other"; words: string; mayRetry: boolean; retryAfterMs: number | undefined };

/** A failure to connect or to sign in has its reason at the end of a chain of causes. */
function withRootCause(error: unknown): string {
  let root = error;
  while (root instanceof Error && root.cause) root = root.cause;
  return root === error ? messageOf(error) : `${messageOf(error)} ${messageOf(root)}`.trim();
}

function retryAfterMsOf(headers: Headers | undefined): number | undefined {
  const milliseconds = Number(headers?.get("retry-after-ms"));
  const seconds = Number(headers?.get("retry-after"));
  return milliseconds || seconds * 1000 || undefined;
}

/** Reads any provider's error. `accepted` says that its stream had opened. */
export function readError(thrown: unknown, secrets: string[], accepted: boolean): ApiError {
  const { status = 0, headers, type, code, errorCode, apiMessage, error } = thrown as SdkError;
  const stated = apiMessage ?? error?.message ?? error?.[0]?.error?.message;
  let words = typeof stated === "string" ? stated : withRootCause(thrown);
  for (const secret of secrets) words = words.replaceAll(secret, MASK);

  const signs = { status, codes: [type, code, errorCode].join(" "), words, accepted };
  return {
    cause: (Object.keys(CAUSES) as Cause[]).find((cause) => CAUSES[cause](signs)) ?? "other",
    words: clip(words.replace(/\s+/g, " ").trim(), MAX_WORDS),
    mayRetry: headers?.get("x-should-retry") !== "false",
    retryAfterMs: retryAfterMsOf(headers),
  };
}
