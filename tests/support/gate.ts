import { finding } from "./shop.ts";
import { keepsAll, reviewerFinds } from "./world.ts";

/** A world whose seats find `found`, and whose chair keeps it. */
export const finds = (...found) => ({ submit_review: reviewerFinds(...found), submit_synthesis: keepsAll });

export const gateOf = ({ repo, head }) => repo.statuses(head).at(-1);

/** A chair that says that the first earlier finding is fixed by this code. */
export const saysFixed = (path, quote) => ({ input: { fixed: [{ id: "E1", path, quote, how: "It is fine now." }] } });

/** A labelled pull request whose review raised one finding. Later reviews raise none. */
export async function withFinding(start, { found = finding(), pull: pullOptions = {}, ...options } = {}) {
  const world = await start({ answers: finds(found), ...options });
  const pull = world.pull(pullOptions);
  const { standing } = await world.deliver(pull.label("council"));
  world.answers.submit_review = reviewerFinds();
  return { ...world, pull, id: standing.findings[0].id };
}
