import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { PublicReport } from "../../src/report/json-schema.ts";
import { BASE } from "./checkout.ts";
import type { Review } from "./results.ts";

/** A review by a built CLI, so that any two builds are measured alike. */
export async function reviewByCouncil(cwd: string, cli: string): Promise<Review> {
  const args = [cli, "--base", BASE, "--json"];
  // The exit code also tells of blockers, so only the report can say whether the run failed.
  const { stdout, stderr, message } = await promisify(execFile)(process.execPath, args, {
    cwd,
    maxBuffer: Number.POSITIVE_INFINITY,
  }).catch((error) => error);
  if (!stdout) throw new Error(`The CLI printed no report. ${stderr || message}`);

  const report: PublicReport = JSON.parse(stdout);
  if (report.version !== 1) throw new Error("The CLI's report is not of version 1.");
  if (report.failure) throw new Error(report.failure.cause);
  const dropped = report.gaps.find(({ kind }) => kind === "dropped");
  if (dropped) throw new Error(`${dropped.seat} did not answer: ${dropped.why}.`);

  const findings = report.findings.map(({ severity, path, line, title, text, fix, seats, folded }) => {
    return { severity, path, line, title, text, fix, seats, folded };
  });
  return { findings, calls: report.cost.calls, dollars: report.cost.dollars };
}
