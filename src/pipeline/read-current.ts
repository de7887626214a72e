import { linesMarked } from "../common/diff.ts";
import { digest } from "../common/digest.ts";
import { explain } from "../common/failure.ts";
import { unique } from "../common/lists.ts";
import type { Config } from "../config/schema.ts";
import type { Finding, Severity } from "../findings/finding.ts";
import { fixHolds, pathsOfFixes, withExemptLines } from "../findings/fixes.ts";
import { hasOtherBase, underBase } from "../findings/lifecycle.ts";
import type { HasAccess } from "../github/access.ts";
import { changeReader } from "../github/changes.ts";
import type { GitHub } from "../github/client.ts";
import type { Conversation } from "../github/conversation.ts";
import type { Repository } from "../packet/ports.ts";
import { type ReadChange, readChange } from "../packet/read-change.ts";
import { readAsSeen } from "../packet/view.ts";
import type { Standing } from "../report/report.ts";
import { readThreadsOf } from "../state/current-findings.ts";
import type { History } from "../state/history.ts";
import { type ChangeState, standingOf } from "../state/standing.ts";

/** A conversation's code and findings, as they are now. */
export type Current = {
  /** On an issue, the default branch. Missing when it could not be read, and `failure` then says why. */
  change?: ReadChange | undefined;
  failure?: { cause: string; fix: string } | undefined;
  /** Missing on an issue. */
  state?: ChangeState | undefined;
  findings: Finding[];
};

type Known = {
  github: GitHub;
  conversation: Conversation;
  history: History;
  config: Config;
  repository: Repository;
  hasAccess: HasAccess;
};

export const failOn = ({ gate }: Config): Severity => (gate === "concern" ? "concern" : "blocker");

/** Every path that a change touches, under its old name too. */
export const pathsIn = ({ fingerprints, exempt, files }: ReadChange): string[] => [
  ...Object.keys(fingerprints),
  ...exempt.map(({ path }) => path),
  ...files.flatMap(({ oldPath }) => oldPath ?? []),
];

export function stateOf({ commit, fingerprints, unreadable, exempt }: ReadChange, baseBranch: string): ChangeState {
  const edits = exempt.map(({ path, hunks }) => [path, linesMarked(hunks, "-"), linesMarked(hunks, "+")]);
  const named = exempt.map(({ path, why }) => ({ path, why }));
  return { commit, baseBranch, fingerprints, unreadable, exempt: named, exemptPrint: digest(edits) };
}

async function fetchChange({ github, conversation, config, repository }: Known): Promise<Omit<Current, "findings">> {
  const { pull, trusted } = conversation;
  try {
    const code = { change: changeReader(github, conversation), trusted, repository };
    const change = await readChange(code, config);
    return { change, state: pull && stateOf(change, pull.baseBranch) };
  } catch (error) {
    const failure = explain(error);
    const unknown = {
      fingerprints: {},
      exemptPrint: "",
      unreadable: [],
      exempt: [],
      failure: "its files could not be read",
    };
    return { failure, state: pull && { commit: pull.head, baseBranch: pull.baseBranch, ...unknown } };
  }
}

export async function readCurrent(known: Known): Promise<Current> {
  const { conversation, history, repository, hasAccess } = known;
  const head = conversation.pull?.head ?? conversation.trusted;
  const rebased = history.findings.filter((finding) => hasOtherBase(finding, conversation.pull?.baseBranch));
  const watched = unique([...pathsOfFixes(history.findings), ...rebased.map(({ path }) => path)]);
  const [code, recorded, files] = await Promise.all([
    fetchChange(known),
    readThreadsOf(conversation, history, hasAccess),
    readAsSeen(repository, head, watched),
  ]);
  const { change, state } = code;
  const texts = withExemptLines(files, change?.exempt ?? []);
  const reopened = recorded.map((finding) =>
    fixHolds(finding, texts, change?.fingerprints) ? finding : { ...finding, fixed: undefined },
  );
  if (!change || !state) return { ...code, findings: reopened };
  const paths = pathsIn(change);
  return { ...code, findings: reopened.map((finding) => underBase(finding, state.baseBranch, paths, texts)) };
}

/** Nothing on an issue. */
export const standingNow = ({ state, findings }: Current, history: History, config: Config): Standing | undefined =>
  state && standingOf({ ...history, findings }, state, failOn(config));
