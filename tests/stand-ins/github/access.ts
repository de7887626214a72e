import { randomUUID } from "node:crypto";
import { Refusal, unprocessable } from "./refusal.ts";
import { isBot } from "./world.ts";

const MAX_BODY = 65_536;
const SECONDARY_LIMIT =
  "You have exceeded a secondary rate limit and have been temporarily blocked from content creation. Please retry your request again later.";

/** Who each token is, and how much content it has lately created. */
export class Tokens {
  #viewers = new Map();
  #creations = new Map<string | number, number[]>();

  issue(viewer) {
    const token = `${isBot(viewer.login) ? "ghs" : "ghp"}_${randomUUID().replaceAll("-", "")}`;
    this.#viewers.set(token, { ...viewer, token });
    return token;
  }

  viewer(authorization = "") {
    const token = authorization.split(" ")[1];
    return token ? (this.#viewers.get(token) ?? { login: "github-actions[bot]", token }) : undefined;
  }

  spend(viewer, creations: number, { perMinute = 80, perHour = 500, minuteMs = 60_000, hourMs = 3_600_000 }) {
    if (!creations) return;
    const now = Date.now();
    const key = viewer.installation ?? viewer.token;
    const times = (this.#creations.get(key) ?? []).filter((time) => time > now - Math.max(minuteMs, hourMs));
    const freeAt = (limit: number, windowMs: number) =>
      times.length < limit ? 0 : (times.at(-limit) ?? now) + windowMs;
    const waitMs = Math.max(freeAt(perMinute, minuteMs), freeAt(perHour, hourMs)) - now;
    if (waitMs > 0)
      throw new Refusal(403, SECONDARY_LIMIT, { headers: { "retry-after": `${Math.ceil(waitMs / 1000)}` } });
    this.#creations.set(key, times.concat(Array(creations).fill(now)));
  }
}

const isInstalledOn = (viewer, repo) => (viewer.installation ?? repo.installation) === repo.installation;

export const canRead = (viewer, repo) =>
  Boolean(repo) && (!repo.isPrivate || (isInstalledOn(viewer, repo) && repo.permissionOf(viewer.login) !== "none"));

export function checkWrite(viewer, repo) {
  if (viewer.readOnly || !isInstalledOn(viewer, repo)) throw new Refusal(403, "Resource not accessible by integration");
}

export function checkStatusWrite(viewer, repo) {
  const isAllowed = isBot(viewer.login) ? repo.grantsStatuses : repo.canPush(viewer.login);
  if (!isAllowed) {
    const headers = { "x-accepted-github-permissions": "statuses=write" };
    throw new Refusal(403, "Resource not accessible by integration", { headers });
  }
}

export function checkPost(viewer, issue, body = "") {
  checkWrite(viewer, issue.repo);
  if (issue.locked && !issue.repo.canPush(viewer.login)) {
    throw new Refusal(403, "Unable to create comment because issue is locked.");
  }
  if (body?.length > MAX_BODY && [...body].length > MAX_BODY) {
    throw unprocessable(`Body is too long (maximum is ${MAX_BODY} characters)`);
  }
}

/** Unlike a review, a comment must say something. */
export function checkComment(viewer, issue, body: string) {
  checkPost(viewer, issue, body);
  if (!body.trim()) throw unprocessable("Body cannot be blank");
}
