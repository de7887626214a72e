import { awaitAll } from "../../common/await-all.ts";
import { digest } from "../../common/digest.ts";
import { Failure } from "../../common/failure.ts";
import { unique } from "../../common/lists.ts";
import { paragraphs, tagged } from "../../common/tagged.ts";
import { count, dollars } from "../../common/text.ts";
import type { Meeting } from "../../meeting/types.ts";
import type { Comment } from "../../packet/ports.ts";
import type { OpenPull, Pulls } from "../../packet/pulls.ts";
import { md, section } from "../../report/blocks.ts";
import type { Outcome } from "../../report/report.ts";
import { CHAIR } from "../../rounds/chair.ts";
import { askBack, type Input, type Run } from "../mode.ts";
import { gather } from "./facts.ts";
import { changedSteps } from "./go.ts";
import { layOut, type Proposed, propose, type Step } from "./path.ts";
import { delegateOf, holdRounds } from "./rounds.ts";
import { isFree, linked, linker, notice, pathBlocks, pathHeadline, stepList } from "./show.ts";

/** Each costs about six requests over the three runs, and an Action has 1,000 an hour. */
const MAX_PULLS = 120;
const BOARD_LINE = "x".repeat(600);

type Roster = { stage: "roster"; focus: string; numbers: number[]; skipped: number[] };
/** `id` names the comments of one huddle, `heard` the comments already weighed, and `sent` the pull requests told to go. */
type Path = { stage: "path"; id: string; steps: Step[]; proposed: Proposed; heard: string[]; sent: number[] };
type State = Roster | Path;

type Scene = { meeting: Meeting; input: Input; pulls: Pulls; open: OpenPull[] };

const nameOf = ({ author, at, body }: Comment): string => digest(author, at, body);

/** What authors and writers have said on the issue. */
function evidence({ meeting, pulls, open }: Scene): Promise<Comment[]> {
  return meeting.step("comments", async () => {
    const comments = pulls.comments().filter(({ body }) => body);
    const counts = await Promise.all(
      comments.map(({ author }) => open.some((pull) => pull.author === author) || pulls.mayCommand(author)),
    );
    return comments.filter((_, index) => counts[index]);
  });
}

function rosterOf({ input, open }: Scene, earlier: State | undefined): Roster {
  const narrowing = !input.flags.prs && earlier?.stage === "roster" ? earlier : undefined;
  const skipped = unique([...(narrowing?.skipped ?? []), ...(input.flags.skip ?? [])]);
  const numbers = open.map(({ number }) => number).filter((number) => !skipped.includes(number));
  if (numbers.length > MAX_PULLS)
    throw new Failure(
      `There are ${numbers.length} open pull requests, and a huddle takes ${MAX_PULLS}.`,
      "Leave some out with `--skip 12,14`.",
    );
  return { stage: "roster", focus: input.source.packet.topic || (narrowing?.focus ?? ""), numbers, skipped };
}

function showRoster({ meeting, open }: Scene, roster: Roster): Outcome {
  const listed = open.filter(({ number }) => roster.numbers.includes(number));
  const link = linker(open[0]?.url ?? "");
  const delegates = roster.numbers.map(delegateOf);
  const cents = meeting.estimate([...delegates, ...delegates, CHAIR], BOARD_LINE.repeat(listed.length));
  return {
    headline: `${listed.length} of ${count(open.length, "open pull request")} on the roster`,
    method: "roster",
    blocks: [
      {
        list: listed.map(
          ({ number, title, author, draft }) => md`${link(number)} ${title} · ${author}${draft ? md` · draft` : ""}`,
        ),
      },
      roster.skipped.length ? md`Skipped: ${linked(roster.skipped, link)}` : "",
      `The rounds should cost about ${dollars(Math.max(cents, 1))}. \`/huddle --yes\` starts them, and \`/huddle --skip 12,14\` narrows the roster. Nothing is written on a pull request until a second yes.`,
    ],
    state: roster,
  };
}

async function findPath(scene: Scene, roster: Roster, id: string): Promise<Outcome> {
  const { meeting, input, pulls, open } = scene;
  const skipped = [...roster.skipped, ...(input.flags.skip ?? [])];
  const polled = open.filter(({ number }) => roster.numbers.includes(number) && !skipped.includes(number));
  if (polled.length === 0)
    return askBack("No pull request on the roster is open any more.", "Start again with `/huddle --prs`.");
  const [facts, comments] = await awaitAll([meeting.step("facts", () => gather(pulls, polled, open)), evidence(scene)]);
  const rounds = await holdRounds(
    meeting,
    facts,
    paragraphs(`Today is ${input.at.slice(0, 10)}.`, tagged("topic", roster.focus)),
    comments,
  );
  const { proposed, dissent } = await propose(meeting, rounds, comments);
  const steps = layOut(facts, proposed, rounds.unknown);

  const link = linker(open[0]?.url ?? "");
  const newcomers = open
    .map(({ number }) => number)
    .filter((number) => !roster.numbers.includes(number) && !skipped.includes(number));
  const state: Path = { stage: "path", id, steps, proposed, heard: comments.map(nameOf), sent: [] };
  return {
    headline: pathHeadline(steps, facts),
    tally: `polled ${polled.length} of ${open.length}`,
    method: "overlaps and order checked by code",
    blocks: [
      newcomers.length ? md`Opened since the roster, and not polled: ${linked(newcomers, link)}` : "",
      ...pathBlocks(steps, facts, link),
    ],
    dissent,
    closing: [input.dryRun ? "" : "`/huddle --yes` tells each pull request to go or to wait."],
    state,
  };
}

async function sendGo(scene: Scene, path: Path, sentBefore: number[]): Promise<Outcome> {
  const { meeting, input, pulls, open } = scene;
  const still = open.filter(({ number }) => path.steps.some((step) => step.number === number));
  const [facts, comments] = await awaitAll([meeting.step("facts", () => gather(pulls, still, open)), evidence(scene)]);
  const unknown = path.steps.flatMap(({ number, hold }) => (hold === "unknown" ? number : []));
  const inOrder = path.steps.map(
    ({ number }) =>
      path.proposed.find((step) => step.number === number) ?? { number, kind: "other" as const, action: "" },
  );
  const steps = layOut(facts, inOrder, unknown);
  const held = await changedSteps(
    meeting,
    path.steps,
    steps,
    comments.filter((comment) => !path.heard.includes(nameOf(comment))),
  );
  for (const number of input.flags.skip ?? []) held.set(number, "skipped");

  const link = linker(open[0]?.url ?? "");
  const owners = new Map(open.map(({ number, author }) => [number, author]));
  const told = steps.filter((step) => !held.has(step.number) && (isFree(step) || !sentBefore.includes(step.number)));
  const sent = unique([...sentBefore, ...told.filter(isFree).map(({ number }) => number)]);
  const shown = steps.filter(({ number }) => held.has(number));
  const reasons = shown.map(
    ({ number }) =>
      md`${link(number)}: ${held.get(number) ?? ""} ${sentBefore.includes(number) ? "Its go stands, so this is for you to settle." : ""}`,
  );
  const state: Path = { ...path, steps, heard: comments.map(nameOf), sent };
  return {
    headline: `${sent.length} told to go, ${told.filter((step) => !isFree(step)).length} to wait${shown.length ? `, ${shown.length} held back` : ""}`,
    method: "go",
    blocks: [
      sent.length ? md`**Go:** ${linked(sent, link)}` : "",
      section(
        "Changed since the path",
        { list: reasons },
        stepList(shown, link),
        shown.length ? "Another `/huddle --yes` approves these as they are shown here." : "",
      ),
    ],
    posts: told.map((step) => ({
      key: digest(path.id, isFree(step)),
      on: step.number,
      blocks: notice(step, steps, owners, link),
    })),
    state,
  };
}

/** Three runs, each chosen by the last record that the person had seen: the roster, the path and the go. */
export const prs: Run = async (meeting, input) => {
  const pulls = input.pulls as Pulls;
  const scene = { meeting, input, pulls, open: await meeting.step("open", () => pulls.list()) };
  if (scene.open.length === 0) return askBack("There are no open pull requests to put in order.", "");
  const approved = input.past.findLast(({ seen }) => seen);
  const [state, latest] = [approved?.state, input.past.at(-1)?.state] as (State | undefined)[];

  if (input.dryRun) return findPath(scene, rosterOf(scene, undefined), "");
  if (!input.flags.yes) return showRoster(scene, rosterOf(scene, latest));
  if (!approved || !state)
    return askBack(
      "There is nothing here to approve yet.",
      "Start with `/huddle --prs`, and say yes after the roster is posted.",
    );
  if (state.stage === "roster" && state === latest) return findPath(scene, state, approved.run);
  if (state.stage === "path" && latest?.stage === "path" && latest.id === state.id)
    return sendGo(scene, state, latest.sent);
  return askBack(
    "This yes was written before my last comment, so it approves nothing.",
    "Read that comment, then say `/huddle --yes` again.",
  );
};
