import { Failure, messageOf } from "../common/failure.ts";
import type { OpenPull, Pulls } from "../packet/pulls.ts";
import { compare, listFiles } from "./changes.ts";
import { type GitHub, query } from "./client.ts";
import type { Nodes } from "./conversation-query.ts";
import { loadTexts, objectLoader } from "./objects.ts";

const OPEN = `query OpenPulls($owner: String!, $repo: String!, $after: String) { repository(owner: $owner, name: $repo) {
  pullRequests(states: [OPEN], first: 50, after: $after) { pageInfo { hasNextPage endCursor } nodes {
    number url title body author { login } isDraft updatedAt headRefOid headRefName isCrossRepository baseRefName baseRefOid
    baseRef { target { oid } } changedFiles mergeable reviewDecision commits(last: 1) { nodes { commit { statusCheckRollup { state } } } }
  } } } }`;

type RawPull = Record<
  "url" | "title" | "body" | "updatedAt" | "headRefOid" | "headRefName" | "baseRefName" | "baseRefOid" | "mergeable",
  string
> & {
  number: number;
  changedFiles: number;
  isDraft: boolean;
  isCrossRepository: boolean;
  author: { login: string } | null;
  baseRef: { target: { oid: string } } | null;
  reviewDecision: string | null;
  commits: Nodes<{ commit: { statusCheckRollup: { state: string } | null } } | null> | null;
};

const pullOf = (raw: RawPull): OpenPull => ({
  number: raw.number,
  url: raw.url,
  title: raw.title,
  body: raw.body ?? "",
  author: raw.author?.login ?? "ghost",
  draft: raw.isDraft,
  updatedAt: raw.updatedAt,
  head: raw.headRefOid,
  branch: raw.isCrossRepository ? undefined : raw.headRefName,
  base: raw.baseRefName,
  baseTip: raw.baseRef?.target.oid ?? raw.baseRefOid,
  changedFiles: raw.changedFiles,
  conflicts: raw.mergeable === "CONFLICTING",
  failing: /^(FAILURE|ERROR)$/.test(raw.commits?.nodes[0]?.commit.statusCheckRollup?.state ?? ""),
  changesRequested: raw.reviewDecision === "CHANGES_REQUESTED",
});

export function openPulls(github: GitHub): Omit<Pulls, "comments" | "mayCommand"> {
  const load = objectLoader(github);
  async function listFrom(after?: string): Promise<OpenPull[]> {
    const { nodes, pageInfo } = (await query<{ pullRequests: Nodes<RawPull> }>(github, OPEN, { after }, /\.commits\b/))
      .pullRequests;
    return [...nodes.map(pullOf), ...(pageInfo?.hasNextPage ? await listFrom(pageInfo.endCursor) : [])];
  }
  return {
    list: () =>
      listFrom().catch((error) => {
        throw new Failure(
          `The open pull requests could not be listed: ${messageOf(error)}`,
          "Check that the token can read pull requests, then try again.",
        );
      }),
    async changes({ number, changedFiles, baseTip, head }) {
      const [files, { merge_base_commit }] = await Promise.all([
        listFiles(github, number, changedFiles),
        compare(github, baseTip, head),
      ]);
      return { files, forkPoint: merge_base_commit.sha };
    },
    async renames(from, to) {
      const { files = [] } = await compare(github, from, to, 1);
      return new Map(
        files.flatMap(({ previous_filename, filename }) => (previous_filename ? [[previous_filename, filename]] : [])),
      );
    },
    readMany: (revision, paths) => loadTexts(load, revision, paths),
  };
}
