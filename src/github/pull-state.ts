import type { RawCheck, RawRepository } from "./conversation-query.ts";

/** The name of the gate's commit status. */
export const GATE = "council/review";

const FAILING = /^(FAILURE|ERROR|TIMED_OUT|STARTUP_FAILURE)$/;

export type Pull = {
  head: string;
  base: string;
  baseBranch: string;
  draft: boolean;
  changedFiles: number;
  /** The gate's status on the head, if it has one. */
  gate?: { state: string; description: string; at: string } | undefined;
  /** Other open pull requests with the same head, which share its statuses. */
  twins: number[];
  failingChecks: string[];
};

const isGate = ({ context }: RawCheck): boolean => context?.toLowerCase() === GATE;
const isFailing = ({ conclusion, state }: RawCheck): boolean => FAILING.test(conclusion ?? state ?? "");
const describe = ({ name, context, title, description }: RawCheck): string =>
  `${name ?? context}: ${title ?? description ?? "failed"}`;

/** What a pull request has that an issue lacks. */
export function toPull({ id, conversation }: RawRepository, number: number): Pull | undefined {
  const { headRefOid: head, baseRefOid = "", baseRefName = "", isDraft = false, changedFiles = 0 } = conversation;
  if (!head) return undefined;
  const commit = conversation.commits?.nodes[0]?.commit;
  const checks = commit?.statusCheckRollup?.contexts?.nodes.filter((check) => check !== null) ?? [];
  const gate = checks.find(isGate);
  const others = commit?.associatedPullRequests?.nodes.filter((other) => other !== null) ?? [];
  const twins = others.filter(
    (other) =>
      other.repository.id === id && other.number !== number && other.state === "OPEN" && other.headRefOid === head,
  );
  return {
    head,
    base: baseRefOid,
    baseBranch: baseRefName,
    draft: isDraft,
    changedFiles,
    gate: gate && {
      state: String(gate.state).toLowerCase(),
      description: gate.description ?? "",
      at: gate.createdAt ?? "",
    },
    twins: twins.map((twin) => twin.number),
    // The gate is our own earlier verdict, which no seat may see.
    failingChecks: checks.filter((check) => isFailing(check) && !isGate(check)).map(describe),
  };
}
