import * as core from "@actions/core";
import type { Result } from "../pipeline/services.ts";
import { publicReport, publicStanding } from "../report/json.ts";
import type { PublicReport } from "../report/json-schema.ts";
import { render } from "../report/markdown.ts";
import type { Report, Standing } from "../report/report.ts";
import { blockersOf } from "../report/standing.ts";
import { verdict } from "../report/verdict.ts";

/** Half of what a step's summary holds, since one event can lead to two verdicts. */
const MAX_SUMMARY_BYTES = 500_000;
/** A job's outputs hold 1 MB, counted in UTF-16. */
const MAX_OUTPUT_CHARS = 400_000;

export async function writeSummary(report: Report): Promise<void> {
  if (!process.env.GITHUB_STEP_SUMMARY) return;
  const { body, appendix } = verdict(report);
  let summary = "";
  let bytes = 0;
  for (const chunk of render([...body, ...appendix], { said: report.minutes.said })) {
    bytes += Buffer.byteLength(chunk) + 2;
    if (bytes > MAX_SUMMARY_BYTES) break;
    summary += `${chunk}\n\n`;
  }
  await core.summary.addRaw(summary).write();
}

/** The longest form that fits. Words go first, and no finding is ever left out. */
function fitted(whole: PublicReport): string {
  const withoutSpeech = { ...whole, positions: [], dissent: [], verdict: null, shortened: true };
  const titlesOnly = whole.findings.map((finding) => ({ ...finding, quote: "", text: "", fix: "" }));
  for (const form of [whole, withoutSpeech]) {
    const json = JSON.stringify(form);
    if (json.length <= MAX_OUTPUT_CHARS) return json;
  }
  return JSON.stringify({ ...withoutSpeech, findings: titlesOnly });
}

function reportOutput({ report, standing }: Result): string {
  if (report) return fitted(publicReport(report, standing));
  return standing ? fitted(publicStanding(standing)) : "null";
}

/** A change can be unreviewed with no file to name, and that is not the same as zero. */
function unreadOf({ unread, unreviewed }: Standing): number | undefined {
  return unread.length === 0 && unreviewed ? undefined : unread.length;
}

/** Unknown is never zero and never `passed`: a step that gates on these must not pass what nobody read. */
export function outputsOf(result: Result): Record<string, string | number> {
  const { url, standing } = result;
  return {
    "review-url": url ?? "",
    state: standing?.state ?? "unreviewed",
    blockers: (standing && blockersOf(standing)) ?? "",
    unread: (standing && unreadOf(standing)) ?? "",
    report: reportOutput(result),
  };
}
