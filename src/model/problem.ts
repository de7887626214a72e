import { Failure } from "../common/failure.ts";
import type { Problem } from "./model.ts";
import { type ApiError, readError } from "./providers/api-error.ts";
import { type Env, type Provider, providerOf, secretsIn } from "./settings.ts";

const RETRY = "Try again in a few minutes.";
const BILLING = "Check the account's credit and spending limit.";
const WORKSPACE = "Set `ANTHROPIC_WORKSPACE_ID` to the workspace that should pay.";
const OTHER_MODEL = "Get access to it, or name another under `models` in `.github/council.yml`.";

const SIGN_IN: Record<Provider, string> = {
  anthropic: "Set a valid Anthropic API key.",
  bedrock: "Sign in to AWS with a role that may invoke the model, or set `AWS_BEARER_TOKEN_BEDROCK`.",
  vertex: "Sign in to Google Cloud with an account that may use Vertex AI, or set `GOOGLE_OAUTH_ACCESS_TOKEN`.",
  foundry: "Sign in to Azure with a role that may use the resource, or set `ANTHROPIC_FOUNDRY_API_KEY`.",
  openai: "Set a valid OpenAI API key.",
  compatible: "Set `COMPATIBLE_API_KEY` to a key that the server accepts.",
};

const denied = (why: string, fix: string): Problem => ({ why, fix, final: true, kind: "denied" });

function diagnose(error: ApiError, id: string, provider: Provider): Problem {
  const passing = (why: string, kind: Problem["kind"]): Problem => {
    const { mayRetry, retryAfterMs } = error;
    return { why, fix: RETRY, final: false, ...(mayRetry && { kind, retryAfterMs }) };
  };
  const refused = { why: "the API refused the request", fix: "Correct what the API names, then try again." };
  switch (error.cause) {
    case "no_credentials":
      return denied("the sign-in failed", SIGN_IN[provider]);
    case "bad_credentials":
      return denied("the API key was refused", SIGN_IN[provider]);
    case "no_workspace":
      return denied("the API key needs a workspace", WORKSPACE);
    case "spend_limit":
      return denied("the key's spending limit was reached", BILLING);
    case "no_model":
      return { why: `${id} is not available to this key`, fix: OTHER_MODEL, final: true };
    case "strict_tools":
      return { ...refused, final: true, kind: "strict_refused" };
    case "bad_request":
      return { ...refused, final: true };
    case "rate_limit":
      return passing("rate limited", "rate_limit");
    case "overload":
      return passing("model overloaded", "overload");
    case "server_error":
    case "unreachable":
      return passing("the call failed", "overload");
    case "other":
      return { why: "the call failed", fix: RETRY, final: false };
  }
}

/** What went wrong with a call, with the API's own words where they add something. */
export function problemOf(thrown: unknown, env: Env, id: string, accepted = false): Problem {
  if (thrown instanceof Failure) return denied(thrown.message, thrown.fix);
  const error = readError(thrown, secretsIn(env), accepted);
  const problem = diagnose(error, id, providerOf(env, id));
  const addsNothing = problem.why.includes(error.words.toLowerCase());
  return addsNothing ? problem : { ...problem, why: `${problem.why} (${error.words})` };
}
