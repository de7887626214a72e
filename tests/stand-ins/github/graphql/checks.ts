// GraphQL views of the check runs and statuses on a commit.
import { timestamp } from "../world.ts";
import { connection } from "./connection.ts";

const PASSING = ["SUCCESS", "NEUTRAL", "SKIPPED", "PENDING"];

const statusView = ({ context, state, description = null, target_url = null, createdAt }) => ({
  __typename: "StatusContext",
  context,
  state: state.toUpperCase(),
  description,
  targetUrl: target_url,
  createdAt: timestamp(createdAt),
});

const checkRunView = ({ name, conclusion, title = null }) => ({
  __typename: "CheckRun",
  name,
  title,
  status: conclusion ? "COMPLETED" : "IN_PROGRESS",
  conclusion: conclusion?.toUpperCase() ?? null,
});

function overallState(checks) {
  const outcomes = checks.map((check) => (check.conclusion ?? check.state ?? "pending").toUpperCase());
  if (!outcomes.every((outcome) => PASSING.includes(outcome))) return "FAILURE";
  return outcomes.includes("PENDING") ? "PENDING" : "SUCCESS";
}

export function checkFields(repo, sha: string) {
  const written = (repo.checks[sha] ?? []).filter((check) => check.context);
  // Only the newest status of a context shows, and contexts ignore case.
  const latest = new Map(written.map((status) => [status.context.toLowerCase(), status]));
  const statuses = [...latest.values()];
  const checks = [...(repo.checks[sha] ?? []).filter((check) => !check.context), ...statuses];
  const status = {
    state: overallState(statuses),
    contexts: statuses.map(statusView),
    context: ({ name }) => (latest.has(name.toLowerCase()) ? statusView(latest.get(name.toLowerCase())) : null),
  };
  const rollup = {
    state: overallState(checks),
    contexts: (args) => connection(checks, args, (check) => (check.context ? statusView(check) : checkRunView(check))),
  };
  return { status: statuses.length ? status : null, statusCheckRollup: checks.length ? rollup : null };
}
