import { matcher } from "../../packet/patterns.ts";
import type { Context } from "../context.ts";
import { pathsIn } from "../read-current.ts";

type Choice = { text: string; forOutsider: boolean } | { skipped: string };

const accountName = (login: string): string => login.toLowerCase().replace(/^@|\[bot\]$/g, "");

/** Whether `auto` reviews this pull request. */
export async function readAutoChoice(
  context: Context,
  { allowsOutsiders }: { allowsOutsiders: boolean },
): Promise<Choice | undefined> {
  const { conversation, config, hasAccess } = context;
  const { author, pull } = conversation;
  if (!config.auto || !pull) return undefined;
  const { command, paths, bases, skip_authors, outsiders } = config.auto;

  if (skip_authors.map(accountName).includes(accountName(author)))
    return { skipped: "Its author is not reviewed unasked." };
  // The slash keeps `main` from matching the branch `old/main`.
  const isListedBase = matcher(bases.map((pattern) => pattern.replace(/^!?/, "$&/")));
  if (bases.length > 0 && !isListedBase(pull.baseBranch)) return { skipped: "Its base is not reviewed unasked." };

  const forOutsider = author.endsWith("[bot]") || !(await hasAccess(author, "write"));
  const paysForOutsiders = allowsOutsiders && outsiders > 0;
  if (forOutsider && !paysForOutsiders) return { skipped: "Only a writer's pull request is reviewed unasked." };

  const change = paths.length > 0 ? (await context.readCurrent()).change : undefined;
  if (change && !pathsIn(change).some(matcher(paths))) return { skipped: "Its paths are not reviewed unasked." };
  return { text: command, forOutsider };
}
