import * as z from "zod";
import { paragraphs, tagged } from "../../common/tagged.ts";
import { required } from "../../meeting/answer-fields.ts";
import { shape } from "../../meeting/answer-schema.ts";
import type { Meeting, Seat } from "../../meeting/types.ts";
import type { Comment } from "../../packet/ports.ts";
import { md } from "../../report/blocks.ts";
import { type Fact, type Facts, overlapsOf, troubles } from "./facts.ts";

const AT_ONCE = 6;
const MAX_RIVALS = 12;

const line = (description: string) =>
  required(`${description} Under 200 characters: point, and paste nothing.`).max(199);

const standup = shape({
  name: "submit_standup",
  description: "Your four lines.",
  schema: z.object({
    doing: line("What this pull request does."),
    owns: line('Its regions, each marked live, parked, held (done, not merged) or prospective; or "nothing".'),
    blocked: line('By what, and who owns that; or "nothing".'),
    path: line("The best next move for the group."),
    is_blocked: z.boolean(),
  }),
  words: ({ doing, owns, blocked, path }) => ({
    tags: ["inferred from its facts"],
    lead: "",
    rest: [
      { list: [md`**doing:** ${doing}`, md`**owns:** ${owns}`, md`**blocked:** ${blocked}`, md`**path:** ${path}`] },
    ],
  }),
});

const remark = shape({
  name: "submit_remark",
  description: "Your answer to the chair in the second round.",
  schema: z.object({
    remark: z
      .string()
      .max(400)
      .describe(
        'Under 400 characters, with the fact that it rests on. "" for nothing from you, which is the usual answer.',
      ),
    disputes: z.boolean().describe("Whether it disputes a path."),
  }),
  words: ({ remark }) => ({ tags: [], lead: remark.trim() || "Nothing from me.", rest: [] }),
});

export const delegateOf = (number: number): Seat => ({
  name: `PR ${number}`,
  tier: "fast",
  role: `You are the delegate of PR ${number} in a meeting that orders a repository's open pull requests. Speak only from its facts. Mark what you infer, such as that it is parked, with "(inferred)". Its author's own comment overrides anything that you would infer.`,
});

function factText(facts: Facts, pull: Fact): string {
  const rivals = overlapsOf(facts, pull.number).map(({ other, region }) => `overlaps PR ${other} at ${region}`);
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

export type Rounds = {
  board: string;
  unknown: number[];
  remarks: { number: number; text: string; disputes: boolean }[];
};

/** Each delegate reports blind. If anyone is blocked, they all see the board once and may answer the chair. */
export async function holdRounds(
  meeting: Meeting,
  facts: Facts,
  setting: string,
  comments: Comment[],
): Promise<Rounds> {
  const pulls = new Map(facts.pulls.map((pull) => [delegateOf(pull.number).name, pull]));
  const of = ({ name }: Seat): Fact => pulls.get(name) as Fact;
  const first = await meeting.within("one", { context: [setting], tools: [standup] }).fanOut(
    "standup",
    facts.pulls.map(({ number }) => delegateOf(number)),
    {
      round: "Round one",
      shape: standup,
      atOnce: AT_ONCE,
      prompt(seat) {
        const pull = of(seat);
        const text = paragraphs(
          factText(facts, pull),
          `Regions: ${pull.regions.join(", ") || "none"}`,
          tagged("description", pull.body),
        );
        return paragraphs(
          tagged("pull_request", text, { number: pull.number }),
          commentText(comments.filter(({ author }) => author === pull.author)),
        );
      },
    },
  );

  const entries = facts.pulls.map((pull) => {
    const { doing, owns, blocked, path } = first.find((voice) => of(voice) === pull)?.answer ?? {};
    const said = doing
      ? `doing: ${doing}\nowns: ${owns}\nblocked: ${blocked}\npath: ${path}`
      : "Its delegate did not answer, so its state is unknown.";
    return tagged("pull_request", `${factText(facts, pull)}\n${said}`, { number: pull.number });
  });
  const board = paragraphs(setting, ...meeting.shuffle("board", entries));
  const blocked = first.some((voice) => voice.answer.is_blocked || of(voice).needs.length > 0);
  const speakers = blocked ? first.map((voice) => delegateOf(of(voice).number)) : [];
  const second = blocked
    ? await meeting.within("two", { context: [board], tools: [remark] }).fanOut("remarks", speakers, {
        round: "Round two",
        shape: remark,
        atOnce: AT_ONCE,
        optional: true,
        prompt: () =>
          "That is the board. Speak only to unblock another, to dispute a path with a fact, or to correct something. Answer the chair, not the others. There is no third round.",
      })
    : [];
  return {
    board,
    unknown: facts.pulls.filter((pull) => !first.some((voice) => of(voice) === pull)).map(({ number }) => number),
    remarks: second.flatMap((voice) =>
      voice.answer.remark.trim()
        ? { number: of(voice).number, text: voice.answer.remark, disputes: voice.answer.disputes }
        : [],
    ),
  };
}
