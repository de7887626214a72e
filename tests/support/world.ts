import { afterEach, expect } from "vitest";
import { connectGitHub } from "../../src/github/client.ts";
import { memoryJournal } from "../../src/meeting/journal.ts";
import { connectModels } from "../../src/model/connect.ts";
import { parseEvent } from "../../src/pipeline/1-parse-event.ts";
import { handleRequest } from "../../src/pipeline/handle-request.ts";
import { blockersOf } from "../../src/report/standing.ts";
import { startGitHub } from "../stand-ins/github/index.ts";
import { startModel } from "../stand-ins/model/index.ts";
import { plausible } from "./plausible.ts";
import { API_KEY } from "./processes.ts";
import { AFTER, BEFORE } from "./shop.ts";

export { API_KEY };

/**
 * Gives a test file its way to start both stand-ins and a repository. After each test they are
 * closed, and the test fails if either saw a request that the real service would refuse.
 */
export function useWorlds() {
  const worlds = [];
  afterEach(async () => {
    for (const { gh, model } of worlds.splice(0)) {
      await Promise.all([gh.close(), model.close()]);
      expect([...gh.violations, ...model.violations]).toEqual([]);
    }
  });
  return async (options = {}) => {
    const world = await startWorld(options);
    worlds.push(world);
    return world;
  };
}

async function startWorld({ files = {}, config = undefined, answers = {} }) {
  const [gh, model] = await Promise.all([startGitHub(), startModel()]);
  gh.limits = { ...gh.limits, perMinute: 10_000, perHour: 10_000 };
  const repo = gh.repo("acme/shop", { ...BEFORE, ...files, ...(config && { ".github/council.yml": config }) });
  const world = {
    gh,
    model,
    repo,
    /** Scripts the model by the name of the wanted tool: a reply, or a function from the call to one. */
    answers,
    warnings: [],
    pull: (options = {}) => repo.pull({ title: "Retry charges", body: "Retries a charge.", files: AFTER, ...options }),
    issue: (options = {}) => repo.issue({ title: "Queue or cron?", body: "We need to send invoices.", ...options }),
    calls: (wanted) => model.calls.filter((call) => call.wanted === wanted),
    /** Takes a webhook through the pipeline. */
    async deliver({ name, payload }, services = {}) {
      const request = parseEvent(name, payload);
      if (!request) return undefined;
      const result = await handleRequest(request, {
        github: connectGitHub(request.repository, {
          token: "token",
          baseUrl: gh.url,
          timing: { backoffMs: 1, bulkGapMs: 0 },
        }),
        model: connectModels({ ANTHROPIC_API_KEY: API_KEY, ANTHROPIC_BASE_URL: model.url }),
        journal: memoryJournal(),
        signal: new AbortController().signal,
        onWarning: (message) => world.warnings.push(message),
        ...services,
      });
      const { standing } = result;
      return { ...result, blockers: standing && blockersOf(standing), unread: standing?.unread.length };
    },
  };
  model.answer = async (call) => {
    const script = world.answers[call.wanted];
    const reply = (await (typeof script === "function" ? script(call) : script)) ?? { input: {} };
    return reply.input ? { ...reply, ...plausible(call, reply.input) } : reply;
  };
  return world;
}

export const seatOf = (call) => call.seat;

/** A script with a reply for each seat. `rest` serves the others. */
export const bySeat = (replies) => (call) => {
  const reply = replies[seatOf(call)] ?? replies.rest;
  return typeof reply === "function" ? reply(call) : reply;
};

/** An error that the SDK does not retry by itself, which keeps tests quick. */
export const OVERLOADED = { status: 529, headers: { "x-should-retry": "false" } };

/** The ids that a chair's prompt gives to one kind of entry, each with its text. */
export const entries = (call, tag) =>
  [...call.text.matchAll(new RegExp(`<${tag} (?:id|label)="([^"]+)"[^>]*>\\n([^]*?)\\n</${tag}>`, "g"))].map(
    ([, id, text]) => ({ id, text }),
  );

export const ruling = (id, more = {}) => ({
  id,
  ruling: "keep",
  reason: "Traced it.",
  same_as: "",
  severity: "blocker",
  ...more,
});

export const isStatus = ({ body }) => /^<!-- council:\d+ status/.test(body);
export const statusOf = (thread) => thread.comments.findLast(isStatus)?.body;
/** What the bot posted as comments, less the status comment. */
export const answersOn = (thread) =>
  thread.comments
    .filter((comment) => comment.body.startsWith("<!-- council:") && !isStatus(comment))
    .map(({ body }) => body);

/** A script in which only the Reviewer finds something. */
export const reviewerFinds = (...findings) =>
  bySeat({
    Reviewer: { input: { findings, stance: findings.length ? "fix first" : "ship" } },
    rest: { input: { findings: [] } },
  });

/** A chair that keeps each finding at the severity that its seat gave it. */
export const keepsAll = (call) => ({
  input: {
    rulings: [...call.prompt.matchAll(/<finding id="(F\d+)" severity="(\w+)"/g)].map(([, id, severity]) =>
      ruling(id, { severity }),
    ),
  },
});

/** Made here from pieces, so that no scanner takes the source for a leak. */
export const GITHUB_SECRET = ["ghp", "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"].join("_");
