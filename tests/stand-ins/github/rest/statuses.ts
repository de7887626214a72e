import { checkStatusWrite } from "../access.ts";
import { Refusal } from "../refusal.ts";
import { userJson } from "../shapes.ts";
import { timestamp } from "../world.ts";

const MAX_DESCRIPTION = 140;
const MAX_PER_CONTEXT = 1000;

const invalid = (message: string) =>
  new Refusal(422, "Validation Failed", { errors: [{ resource: "Status", code: "custom", message }] });

export const statusRoutes = {
  "repos/create-commit-status"({ viewer, repo, params: { sha }, body }) {
    const { state, context = "default", description = null, target_url = null } = body;
    checkStatusWrite(viewer, repo);
    if (repo.head(sha) !== sha) throw new Refusal(422, `No commit found for SHA: ${sha}`);
    if ([...(description ?? "")].length > MAX_DESCRIPTION) {
      throw invalid(`description is too long (maximum is ${MAX_DESCRIPTION} characters)`);
    }
    // The descriptions are kept in a column that holds three bytes a character.
    if (/[\u{10000}-\u{10ffff}]/u.test(description ?? "")) throw invalid("description doesn't accept 4-byte Unicode");
    const earlier = repo.statuses(sha).filter((it) => it.context.toLowerCase() === context.toLowerCase());
    if (earlier.length >= MAX_PER_CONTEXT) {
      throw invalid("This SHA and context has reached the maximum number of statuses.");
    }
    const status = { context, state, description, target_url };
    repo.checks[sha] = [...(repo.checks[sha] ?? []), { ...status, createdAt: timestamp() }];
    return { status: 201, body: { ...status, creator: userJson(viewer.login) } };
  },
};
