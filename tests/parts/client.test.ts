import nock from "nock";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { createAccessCheck } from "../../src/github/access.ts";
import { connectGitHub, query } from "../../src/github/client.ts";

const BASE = "http://127.0.0.1:9";
const github = () =>
  connectGitHub("a/b", { token: async () => "fresh", baseUrl: `${BASE}/api/v3`, timing: { backoffMs: 1 } });
const api = () => nock(BASE, { reqheaders: { authorization: "token fresh" } });
const permission = (login) => `/api/v3/repos/a/b/collaborators/${login}/permission`;

beforeAll(() => nock.isActive() || nock.activate());
afterEach(() => expect(nock.pendingMocks()).toEqual([]));
afterAll(() => nock.restore());

test("a read is tried again after a 502, and each person is asked about once", async () => {
  api().get(permission("bob")).reply(502).get(permission("bob")).reply(200, { permission: "write" });
  const access = createAccessCheck(github());
  expect([await access("bob", "write"), await access("bob", "admin")]).toEqual([true, false]);
});

test("someone that GitHub does not know has no access", async () => {
  api().get(permission("ghost")).reply(404);
  expect(await createAccessCheck(github())("ghost", "read")).toBe(false);
});

test("a write is not repeated blindly", async () => {
  api().post("/api/v3/repos/a/b/issues/1/comments").reply(502);
  await expect(
    github().octokit.rest.issues.createComment({ owner: "a", repo: "b", issue_number: 1, body: "x" }),
  ).rejects.toMatchObject({ status: 502 });
});

test.each([
  ["RATE_LIMITED", { "retry-after": "0.01" }, undefined],
  ["RATE_LIMIT", { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1" }, undefined],
  ["RATE_LIMITED", { "x-ratelimit-remaining": "3", "x-ratelimit-reset": "1" }, { repository: null }],
])("the GraphQL limit %s, with the status 200 and %j, is waited out", async (type, headers, data) => {
  api()
    .post("/api/graphql")
    .reply(200, { data, errors: [{ type }] }, headers)
    .post("/api/graphql")
    .reply(200, { data: { repository: { id: 1 } } });
  expect(await query(github(), "query { x }")).toEqual({ id: 1 });
});

test("mutations that a limit stopped halfway are not sent again", async () => {
  const halfDone = { data: { a: { id: 1 }, b: null }, errors: [{ type: "RATE_LIMIT", message: "Spent." }] };
  api().post("/api/graphql").reply(200, halfDone, { "retry-after": "0.01" });
  await expect(github().octokit.graphql("mutation { a b }")).rejects.toMatchObject({ data: halfDone.data });
});

test("a field that the token may not read is left empty only where it is optional", async () => {
  const partial = {
    data: { repository: { id: 1 } },
    errors: [{ type: "FORBIDDEN", message: "No.", path: ["repository", "commits", 0] }],
  };
  api().post("/api/graphql").twice().reply(200, partial);
  expect(await query(github(), "query { x }", {}, /\.commits\b/)).toEqual({ id: 1 });
  await expect(query(github(), "query { x }")).rejects.toThrow("No.");
});
