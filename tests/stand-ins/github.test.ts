import { gunzipSync } from "node:zlib";
import { Octokit } from "@octokit/rest";
import { afterEach, beforeEach, expect, test } from "vitest";
import { startGitHub } from "./github/index.ts";

const LINES = Array.from({ length: 40 }, (_, index) => `line ${index + 1}\n`).join("");
const CHANGED = LINES.replace("line 5\n", "five\n").replace("line 30\n", "thirty\n");
const SHOP = { owner: "acme", repo: "shop" };
const PULL = { ...SHOP, pull_number: 1 };

let gh: Awaited<ReturnType<typeof startGitHub>>;
let repo: ReturnType<typeof gh.repo>;
let pr: ReturnType<typeof repo.pull>;
let octokit: Octokit;
const client = (auth?: string, prefix = "") =>
  new Octokit({ auth, baseUrl: gh.url + prefix, log: { debug() {}, info() {}, warn() {}, error() {} } });

beforeEach(async () => {
  gh = await startGitHub();
  repo = gh.repo("acme/shop", { "src/cart.ts": LINES, "old.md": "Some notes\n" });
  pr = repo.pull({ files: { "src/cart.ts": CHANGED } });
  octokit = client("dummy");
});
afterEach(() => gh.close());

const say = (body: string, as = octokit) => as.issues.createComment({ ...SHOP, issue_number: 1, body });
const review = (anchor, commit_id = pr.head) =>
  octokit.pulls.createReview({
    ...PULL,
    commit_id,
    event: "COMMENT",
    body: "Hi",
    comments: [{ path: "src/cart.ts", body: "Hm", ...anchor }],
  });
const inRepo = async (fields: string, as = octokit) =>
  (await as.graphql(`{ repository(owner: "acme", name: "shop") { ${fields} } }`)).repository;
const read = async (fields: string, as = octokit) =>
  (await inRepo(`pullRequest(number: 1) { ${fields} }`, as)).pullRequest;
async function mutate(name: string, input, fields = "clientMutationId") {
  const type = `${name[0].toUpperCase()}${name.slice(1)}Input!`;
  return (await octokit.graphql(`mutation ($input: ${type}) { ${name}(input: $input) { ${fields} } }`, { input }))[
    name
  ];
}

test("lists a real diff, page by page", async () => {
  pr.push({
    "old.md": null,
    "né w.md": "Some notes\n",
    "a.png": Buffer.from([0, 1]),
    lib: { submodule: "a".repeat(40) },
  });
  const files = await octokit.paginate(octokit.pulls.listFiles, { ...PULL, per_page: 3 });
  expect(files.map((it) => [it.filename, it.status, it.changes, "patch" in it])).toEqual([
    ["a.png", "added", 0, false],
    ["lib", "added", 1, true],
    ["né w.md", "renamed", 0, false],
    ["src/cart.ts", "modified", 4, true],
  ]);
  pr.push({ "big.txt": "x\n".repeat(20_001) });
  await expect(octokit.pulls.get({ ...PULL, mediaType: { format: "diff" } })).rejects.toMatchObject({ status: 406 });
});

test("serves files, trees, history and tarballs, also as Enterprise Server", async () => {
  const server = client("dummy", "/api/v3");
  const content = async (path: string) =>
    (await server.repos.getContent({ ...SHOP, path, ref: pr.head, mediaType: { format: "raw" } })).data;
  expect(await content("src/cart.ts")).toBe(CHANGED);
  expect(await content("")).toMatchObject([{ name: "old.md" }, { name: "src", type: "dir" }]);
  await expect(content("nope")).rejects.toMatchObject({ status: 404 });
  expect((await server.git.getTree({ ...SHOP, tree_sha: pr.head, recursive: "1" })).data.tree).toHaveLength(3);
  expect((await server.repos.listCommits({ ...SHOP, sha: pr.head, path: "old.md" })).data).toHaveLength(1);
  const tarball = await server.repos.downloadTarballArchive({ ...SHOP, ref: pr.head });
  expect(String(gunzipSync(tarball.data))).toContain(`acme-shop-${pr.head.slice(0, 7)}/src/cart.ts`);
  const files = `a: object(expression: "HEAD:old.md") { ... on Blob { text } } b: object(expression: "main:nope") { oid }`;
  expect(await inRepo(files, server)).toEqual({ a: { text: "Some notes\n" }, b: null });
  expect(gh.violations).toEqual([]);
});

test("follows merges and force-pushes", async () => {
  const first = pr.head;
  const compare = async () =>
    (await octokit.repos.compareCommitsWithBasehead({ ...SHOP, basehead: `${first}...${pr.head}` })).data;
  repo.commit("main", { "other.ts": "1\n" });
  expect(pr.mergeBase().payload).toMatchObject({ action: "synchronize", before: first, after: pr.head });
  expect(await compare()).toMatchObject({ status: "ahead", files: [{ filename: "other.ts" }] });
  expect(await read("changedFiles mergeable")).toEqual({ changedFiles: 1, mergeable: "MERGEABLE" });
  pr.forcePush({ "src/cart.ts": CHANGED });
  expect(await compare()).toMatchObject({ status: "diverged" });
  await expect(review({ line: 5 }, first)).rejects.toThrow("not part of the pull request");
});

test("checks anchors, then moves or outdates their threads", async () => {
  for (const anchor of [
    { line: 15 },
    { start_line: 5, line: 30 },
    { start_line: 5, line: 5 },
    { path: "old.md", line: 1 },
  ]) {
    await expect(review(anchor)).rejects.toMatchObject({ status: 422 });
  }
  await review({ start_line: 4, line: 5 });
  await review({ line: 30 });
  pr.push({ "src/cart.ts": CHANGED.replace("five\n", "5\n5\n") });
  const { reviewThreads } = await read("reviewThreads(first: 9) { nodes { line isOutdated } }");
  expect(reviewThreads.nodes).toEqual([
    { line: null, isOutdated: true },
    { line: 31, isOutdated: false },
  ]);
});

test("a draft is private, blocks other reviews and notifies once", async () => {
  const { id: pullRequestId } = await read("id");
  const { pullRequestReview } = await mutate("addPullRequestReview", { pullRequestId }, "pullRequestReview { id }");
  const draft = { pullRequestReviewId: pullRequestReview.id, body: "Hm" };
  const addThread = (line: number) =>
    mutate("addPullRequestReviewThread", { ...draft, path: "src/cart.ts", line }, "thread { id }");
  expect(await addThread(15)).toEqual({ thread: null });
  await mutate("addPullRequestReviewThreadReply", {
    ...draft,
    pullRequestReviewThreadId: (await addThread(5)).thread.id,
  });
  await expect(review({ line: 5 })).rejects.toThrow("one pending review");
  expect(await read("reviewThreads { totalCount }", client(gh.tokenFor("bob")))).toEqual({
    reviewThreads: { totalCount: 0 },
  });
  await mutate("submitPullRequestReview", { ...draft, event: "COMMENT" });
  await mutate("minimizeComment", { subjectId: pullRequestReview.id, classifier: "OUTDATED" });
  expect(pr.threads).toMatchObject([{ line: 5, review: { minimized: true }, comments: [{}, {}] }]);
  expect(gh.notifications).toMatchObject([{ kind: "review" }]);
  await expect(mutate("deletePullRequestReview", { pullRequestReviewId: pullRequestReview.id })).rejects.toThrow(
    "submitted",
  );
  expect(gh.violations).toEqual([]);
});

test("people's actions give webhooks and show in the API", async () => {
  pr.body = `Fixes #${repo.issue({ title: "Bug" }).number}`;
  expect(pr.comment("Hi", "ci[bot]").payload).toMatchObject({ sender: { type: "Bot" }, issue: { pull_request: {} } });
  expect(pr.label("council").payload.pull_request.labels).toEqual([{ name: "council" }]);
  const first = pr.startThread({ path: "src/cart.ts", line: 5 }).payload.comment;
  const second = pr.reply(pr.threads[0], "Yes", "bob").payload.comment;
  expect([first.in_reply_to_id, second.in_reply_to_id]).toEqual([undefined, first.id]);
  const replyTo = ({ id }) => octokit.pulls.createReplyForReviewComment({ ...PULL, comment_id: id, body: "Ok" });
  await replyTo(first);
  await expect(replyTo(second)).rejects.toMatchObject({ status: 422 });
  pr.requestChanges("bob");
  repo.checks[pr.head] = [{ name: "test", conclusion: "failure" }];
  const seen = await read(`reviewDecision comments(last: 1) { nodes { author { login } } }
    closingIssuesReferences(first: 1) { nodes { title } } commits(last: 1) { nodes { commit { statusCheckRollup { state } } } }`);
  expect(JSON.stringify(seen)).toMatch(/CHANGES_REQUESTED.*"ci".*Bug.*FAILURE/);
});

test("records what breaks the published schemas", async () => {
  const mistakes = [
    () => review({ line: "5" }),
    () => review({ line: 5, subject_type: "file" }),
    () => octokit.pulls.merge(PULL),
    () => read("nope"),
    () => read("bodyHTML"),
    () => read("reviews(first: 1) { nodes { databaseId } }"),
    () => read("comments { nodes { id } }"),
    () =>
      read(
        "reviewThreads(first: 100) { nodes { comments(first: 100) { nodes { reactions(first: 100) { nodes { content } } } } } }",
      ),
  ];
  for (const mistake of mistakes) await expect(mistake()).rejects.toThrow();
  expect(gh.violations).toHaveLength(mistakes.length);
});

test("refuses by token, size, lock and rate", async () => {
  await expect(say("Hi", client())).rejects.toMatchObject({ status: 401 });
  await expect(say("Hi", client(gh.readOnlyToken))).rejects.toThrow("not accessible by integration");
  await expect(say("x".repeat(65_537))).rejects.toMatchObject({ status: 422 });
  pr.locked = true;
  await expect(say("Hi")).rejects.toThrow("locked");
  pr.locked = false;
  gh.limits.perMinute = 1;
  const install = async () =>
    client((await octokit.apps.createInstallationAccessToken({ installation_id: 1 })).data.token);
  expect((await say("Hi", await install())).data.user.login).toBe("council[bot]");
  await expect(say("Hi", await install())).rejects.toMatchObject({
    status: 403,
    response: { headers: { "retry-after": expect.any(String) } },
  });
});

test("keeps every status, shows the newest of a context, and refuses what GitHub would", async () => {
  const write = (status) => octokit.repos.createCommitStatus({ ...SHOP, sha: pr.head, context: "ci/x", ...status });
  await write({ state: "pending" });
  await write({ state: "failure", context: "CI/x", description: "No" });
  expect(repo.statuses(pr.head).map(({ state }) => state)).toEqual(["pending", "failure"]);
  const fields = `status { context(name: "ci/x") { state } } statusCheckRollup { contexts(first: 9) { totalCount } }`;
  expect((await inRepo(`object(oid: "${pr.head}") { ... on Commit { ${fields} } }`)).object).toEqual({
    status: { context: { state: "FAILURE" } },
    statusCheckRollup: { contexts: { totalCount: 1 } },
  });
  await expect(write({ state: "success", description: "x".repeat(141) })).rejects.toMatchObject({ status: 422 });
  repo.grantsStatuses = false;
  await expect(write({ state: "success" })).rejects.toMatchObject({ status: 403 });
});

test("a pull request can be rebased, reset and given a new base", () => {
  const first = pr.head;
  const tip = repo.commit("main", { "new.md": "New\n" });
  const { text } = pr.diff();
  expect(pr.rebase().payload).toMatchObject({ action: "synchronize", before: first, after: pr.head });
  expect(pr.commits.map(({ parents }) => parents)).toEqual([[tip]]);
  expect(pr.diff().text).toBe(text);
  expect(pr.resetTo(first).payload.pull_request.head.sha).toBe(first);
  repo.commit("next", { "next.md": "Next\n" });
  expect(pr.changeBase("next").payload).toMatchObject({
    action: "edited",
    changes: { base: { ref: { from: "main" }, sha: { from: tip } } },
    pull_request: { base: { ref: "next" } },
  });
});

test("finds the pull requests of a commit and of a merge group", async () => {
  repo.pull({ branch: pr.branch });
  const { commits } = await read(
    "commits(last: 1) { nodes { commit { associatedPullRequests(first: 9) { nodes { number } } } } }",
  );
  expect(commits.nodes[0].commit.associatedPullRequests.nodes).toEqual([{ number: 1 }, { number: 2 }]);
  const group = repo.mergeGroup([pr, repo.pull({ files: { "b.md": "B\n" } })]).payload.merge_group;
  expect(group.head_ref).toBe(`refs/heads/gh-readonly-queue/main/pr-3-${group.base_sha}`);
  const { mergeQueue } = await inRepo(
    `mergeQueue(branch: "main") { entries(first: 9) { nodes { position headCommit { oid } pullRequest { number } } } }`,
  );
  expect(mergeQueue.entries.nodes).toEqual([
    { position: 1, headCommit: { oid: group.base_sha }, pullRequest: { number: 1 } },
    { position: 2, headCommit: { oid: group.head_sha }, pullRequest: { number: 3 } },
  ]);
});

test("an interceptor can fail a write before or after it lands", async () => {
  for (const fault of [{ status: 502 }, { status: 502, after: true }, { drop: true, after: true }]) {
    const remove = gh.intercept(() => fault);
    await expect(say("Hi")).rejects.toThrow();
    remove();
  }
  expect(pr.comments).toHaveLength(2);
});

test("pages and redelivers webhook deliveries", async () => {
  gh.deliveries = [{ id: 3 }, { id: 2 }, { id: 1 }];
  expect(await octokit.paginate(octokit.apps.listWebhookDeliveries, { per_page: 2 })).toEqual(gh.deliveries);
  await octokit.apps.redeliverWebhookDelivery({ delivery_id: 2 });
  expect(gh.redelivered).toEqual([2]);
});
