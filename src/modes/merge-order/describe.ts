import { grouped, paragraphs, tagged } from "../../common/tagged.ts";
import type { Comment } from "../../packet/ports.ts";
import type { Standup } from "./answers.ts";
import { type Fact, type Facts, troubles } from "./facts.ts";
import { overlapsOf } from "./overlaps.ts";

const MAX_RIVALS = 12;

function factText(facts: Facts, pull: Fact): string {
  const rivals = overlapsOf(facts.overlaps, pull.number).map(
    ({ other, region }) => `overlaps PR ${other} at ${region}`,
  );
  const needs = pull.needs.map((need) => `${need === pull.stackedOn ? "stacked on" : "depends on"} PR ${need}`);
  const more = rivals.length > MAX_RIVALS ? [`overlaps ${rivals.length - MAX_RIVALS} more`] : [];
  return [
    `${pull.title} (by ${pull.author}${pull.draft ? ", draft" : ""}, last active ${pull.updatedAt.slice(0, 10)})`,
    ...troubles(pull),
    ...needs,
    ...rivals.slice(0, MAX_RIVALS),
    ...more,
  ].join("; ");
}

export const commentText = (comments: Comment[]): string =>
  paragraphs(...comments.map(({ author, body }) => tagged("comment", body, { by: author })));

/** All that a delegate knows in the first round: its own pull request, and what its author has said. */
export function briefOf(facts: Facts, pull: Fact, comments: Comment[]): string {
  const known = paragraphs(factText(facts, pull), `Regions: ${pull.regions.join(", ") || "none"}`);
  return paragraphs(
    grouped("pull_request", [tagged("facts", known), tagged("description", pull.body)], { number: pull.number }),
    commentText(comments.filter(({ author }) => author === pull.author)),
  );
}

export function boardEntry(facts: Facts, pull: Fact, standup: Standup | undefined): string {
  const said = standup
    ? `doing: ${standup.doing}\nowns: ${standup.owns}\nblocked: ${standup.blocked}\npath: ${standup.path}`
    : "Its delegate did not answer, so its state is unknown.";
  return tagged("pull_request", `${factText(facts, pull)}\n${said}`, { number: pull.number });
}
