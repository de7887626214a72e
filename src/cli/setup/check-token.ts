import { Failure, messageOf } from "../../common/failure.ts";
import { githubFor, repositoryHere } from "../github.ts";

const mayPost = (scopes: string[], isPrivate: boolean): boolean =>
  scopes.includes("repo") || (!isPrivate && scopes.includes("public_repo"));

/** Says what the terminal's GitHub token can do in this repository, or throws what it lacks. */
export async function checkToken(): Promise<string> {
  const repository = await repositoryHere();
  const { octokit, owner, repo } = await githubFor(repository);
  const { data, headers } = await octokit.rest.repos.get({ owner, repo }).catch((error) => {
    throw new Failure(
      `the token cannot read ${repository} (${messageOf(error)}).`,
      "Use a token that has not expired and has access to it.",
    );
  });
  // Only classic tokens state their scopes.
  const scopes = headers["x-oauth-scopes"]?.split(/,\s*/);
  if (scopes && !mayPost(scopes, data.private)) {
    throw new Failure(
      "the token lacks the scope `repo`, so `--post` cannot write.",
      "Run `gh auth refresh -s repo`, or make a token with that scope.",
    );
  }
  if (data.permissions?.pull && !data.permissions.push)
    throw new Failure(`its owner has no write access to ${repository}, so may not give commands.`, "Ask a maintainer.");
  if (scopes) return `it can read ${repository} and post there`;
  return `it can read ${repository}; for --post it also needs write access to issues and pull requests, which GitHub does not show`;
}
