import { getOrCreate } from "../common/get-or-create.ts";
import { type GitHub, statusOf } from "./client.ts";

const LEVELS = ["none", "read", "write", "admin"];

export type HasAccess = (login: string, least: "read" | "write" | "admin") => Promise<boolean>;

/** Asks once about each person. `author_association` would be free, but it states no level of access. */
export function createAccessCheck({ octokit, owner, repo }: GitHub): HasAccess {
  const known = new Map<string, Promise<string>>();

  async function fetchLevel(username: string): Promise<string> {
    try {
      const { data } = await octokit.rest.repos.getCollaboratorPermissionLevel({ owner, repo, username });
      return data.permission;
    } catch (error) {
      if (statusOf(error) === 404) return "none";
      throw error;
    }
  }

  return async (login, least) => {
    const level = await getOrCreate(known, login, () => fetchLevel(login));
    return LEVELS.indexOf(level) >= LEVELS.indexOf(least);
  };
}
