import type { ProbotOctokit } from "probot";
import { connectGitHub, type GitHub } from "../github/client.ts";
import type { Sql } from "./db/database.ts";
import { awaitTurnToWrite } from "./limits/write-rate.ts";
import type { AppSettings } from "./settings.ts";

/** A token lasts an hour. */
const TOKEN_KEPT_MS = 50 * 60_000;
const TOKEN_TIMEOUT_MS = 60_000;

/** Builds the client for a repository, with its installation's token and rate limits. */
export class Installations {
  /** Signed in as the App itself. */
  #app: ProbotOctokit;
  #sql: Sql;
  #settings: AppSettings;
  #tokens = new Map<number, { token: Promise<string>; until: number }>();

  constructor(app: ProbotOctokit, sql: Sql, settings: AppSettings) {
    this.#app = app;
    this.#sql = sql;
    this.#settings = settings;
  }

  /** Once `signal` aborts the client sends nothing more, since another worker may have the job. */
  connect(installation: number, repository: string, signal: AbortSignal): GitHub {
    const scale = this.#settings.COUNCIL_TIME_SCALE;
    return connectGitHub(repository, {
      baseUrl: this.#app.request.endpoint.DEFAULTS.baseUrl,
      signal,
      timing: { backoffMs: 500 * scale, bulkGapMs: 1000 * scale },
      beforeCreate: () => awaitTurnToWrite(this.#sql, installation, this.#settings, signal),
      token: async () => {
        const token = await this.#token(installation);
        signal.throwIfAborted();
        return token;
      },
    });
  }

  /** A token keeps the repositories and permissions that it was made with, so a new one may succeed. */
  forgetToken(installation: number): void {
    this.#tokens.delete(installation);
  }

  #token(installation: number): Promise<string> {
    const kept = this.#tokens.get(installation);
    if (kept && kept.until > Date.now()) return kept.token;
    const token = this.#createToken(installation);
    this.#tokens.set(installation, { token, until: Date.now() + TOKEN_KEPT_MS });
    token.catch(() => this.forgetToken(installation));
    return token;
  }

  /** Probot's `auth({type: "installation"})` would ask api.github.com, whatever the base URL. */
  async #createToken(installation_id: number): Promise<string> {
    const { apps } = this.#app.rest;
    const request = { signal: AbortSignal.timeout(TOKEN_TIMEOUT_MS) };
    return (await apps.createInstallationAccessToken({ installation_id, request })).data.token;
  }
}
