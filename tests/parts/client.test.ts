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

test("a GraphQL limit that comes with the status 200 is waited out", async () => {
  api()
    .post("/api/graphql")
    .reply(200, { errors: [{ type: "RATE_LIMITED" }] }, { "retry-after": "0.01" })
    .post("/api/graphql")
    .reply(200, { data: { repository: { id: 1 } } });
  expect(await query(github(), "query { x }")).toEqual({ id: 1 });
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
