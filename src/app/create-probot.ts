import { createProbot, type Probot, ProbotOctokit } from "probot";
import { Failure } from "../common/failure.ts";
import type { ServerSettings } from "./settings.ts";

/** Probot checks signatures, signs in as the App, and logs. Nothing here makes a request. */
export async function createCheckedProbot(settings: ServerSettings): Promise<Probot> {
  const { LOG_LEVEL, LOG_FORMAT, WEBHOOK_SECRET, githubUrl, COUNCIL_TIME_SCALE } = settings;
  // This client only fetches tokens and deliveries. Its throttle would put a second between any two tokens.
  const Octokit = ProbotOctokit.defaults((options: object) => ({
    ...options,
    throttle: { enabled: false },
    retry: { retryAfterBaseValue: 1000 * COUNCIL_TIME_SCALE },
  }));
  const overrides = { Octokit, baseUrl: githubUrl, secret: WEBHOOK_SECRET, logLevel: LOG_LEVEL, logFormat: LOG_FORMAT };
  try {
    const probot = await createProbot({ overrides: { ...overrides, redisConfig: "" } }).ready();
    await (await probot.auth()).auth({ type: "app" });
    return probot;
  } catch {
    throw new Failure(
      "The App's private key is missing or cannot be read.",
      "Set PRIVATE_KEY_PATH to the .pem file from the App's settings page, or PRIVATE_KEY to its contents.",
    );
  }
}
