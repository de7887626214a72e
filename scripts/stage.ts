import { connectGitHub } from "../src/github/client.ts";
import { memoryJournal } from "../src/meeting/journal.ts";
import { connectModels } from "../src/model/connect.ts";
import { parseEvent } from "../src/pipeline/1-parse-event.ts";
import { handleRequest } from "../src/pipeline/handle-request.ts";

/** Long limits, so that a slow endpoint behind ANTHROPIC_BASE_URL can answer too. */
export const PATIENT = { ".github/council.yml": "call_timeout_seconds: 3600\nhuddle: { grace_seconds: 3600 }\n" };

export const liveModel = () => connectModels(process.env);

/** Takes one of the GitHub stand-in's webhooks through the real pipeline. `id` fixes the run's shuffles. */
export function deliver(gh, { name, payload }, { id = undefined, ...services }) {
  const request = parseEvent(name, payload);
  return handleRequest(
    { ...request, id: id ?? request.id },
    {
      github: connectGitHub(request.repository, { token: "token", baseUrl: gh.url }),
      journal: memoryJournal(),
      signal: new AbortController().signal,
      ...services,
    },
  );
}

/** The files of a commit that turns one tree into another. */
export const treeChange = (before, after) => ({
  ...Object.fromEntries(Object.keys(before).map((path) => [path, null])),
  ...after,
});

export const printTable = (rows) => {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => String(row[column] ?? "").length)));
  for (const row of rows)
    console.log(
      row
        .map((cell, column) => String(cell ?? "").padEnd(widths[column]))
        .join("  ")
        .trimEnd(),
    );
};
