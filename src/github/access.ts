import { getOrCreate } from "../common/get-or-create.ts";
import { type GitHub, statusOf } from "./client.ts";

const LEVELS = ["none", "read", "write", "admin"];

export type Access = (login: string, least: string) => Promise<boolean>;

/** Asks once about each person. `author_association` would be free, but it states no level of access. */
export function createAccessCheck({ octokit, owner, repo }: GitHub): Access {
  const known = new Map<string, Promise<string>>();
  const ask = (username: string): Promise<string> =>
    octokit.rest.repos.getCollaboratorPermissionLevel({ owner, repo, username }).then(
      ({ data }) => data.permission,
      (error) => (statusOf(error) === 404 ? "none" : Promise.reject(error)),
    );
  return async (login, least) => {
    const level = getOrCreate(known, login, () => ask(login));
    return LEVELS.indexOf(await level) >= LEVELS.indexOf(least);
  };
}
