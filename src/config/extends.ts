import { Failure } from "../common/failure.ts";
import { type ConfigFile, mistakeIn, parseFile } from "./file.ts";
import { CONFIG_PATHS, checkedConfig, type FindMistakes, failureFor, isMapping } from "./parse.ts";
import type { Config } from "./schema.ts";

/** How a repository reaches the configs that it may inherit. */
export type Parents = {
  /** Who owns the repository. A checkout with no remote does not know. */
  owner: string | undefined;
  /** Gives the first of `paths` that the repository has, or throws with how to grant access. */
  read(repository: string, paths: readonly string[]): Promise<{ path: string; text: string }>;
};

const REPOSITORY = /^([\w-]+)\/(?!\.+$)[\w.-]+$/;

const extendsIn = ({ data }: ConfigFile): unknown => (isMapping(data) ? data.extends : undefined);

const badExtends = (file: ConfigFile, message: string): Failure => failureFor([{ path: ["extends"], message }], file);

/** Another owner's config is never read: they could change who gives commands here, and what it costs. */
function parentOf(own: ConfigFile, owner: string | undefined): string {
  const typed = extendsIn(own);
  const [repository, parentOwner] = (typeof typed === "string" && REPOSITORY.exec(typed.trim())) || [];
  if (!repository || !parentOwner)
    throw badExtends(own, `must name a repository, such as \`${owner ?? "OWNER"}/.github\`.`);
  if (!owner) {
    throw new Failure(
      `The config extends ${repository}, and this checkout has no remote that says who owns it.`,
      "Add the remote `origin`, or set GITHUB_REPOSITORY=OWNER/REPO.",
    );
  }
  if (parentOwner.toLowerCase() !== owner.toLowerCase())
    throw badExtends(own, `must name a repository of ${owner}, and ${repository} is not one.`);
  return repository;
}

/** A repository's config, on top of the one that it extends. Without `extends`, nothing is read. */
export async function resolveConfig(text: string | undefined, parents: Parents, check: FindMistakes): Promise<Config> {
  const own = parseFile(CONFIG_PATHS[0], text);
  if (extendsIn(own) === undefined) return checkedConfig(check, own);

  const repository = parentOf(own, parents.owner);
  const found = await parents.read(repository, CONFIG_PATHS);
  const parent = parseFile(`${repository}/${found.path}`, found.text);
  if (!isMapping(parent.data)) throw mistakeIn(parent.name, ["It holds no settings."]);
  if (extendsIn(parent) !== undefined) throw badExtends(parent, "cannot stand in a config that is itself inherited.");
  return checkedConfig(check, own, parent);
}
