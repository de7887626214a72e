import * as z from "zod";
import { slug } from "../common/names.ts";
import { paragraphs, tagged } from "../common/tagged.ts";
import { required } from "../meeting/answer-fields.ts";
import { shape } from "../meeting/answer-schema.ts";
import type { Ask, Meeting, Seat } from "../meeting/types.ts";
import { md } from "../report/blocks.ts";

const MAX_MESSAGES = 3;

export const messages = shape({
  name: "submit_messages",
  description: "Your messages to other members.",
  schema: z.object({
    messages: z
      .array(
        z.object({
          to: z.string().describe("The member's name."),
          about: required("The point of theirs that you answer, in a few words."),
          adds: required("What you add, correct or dispute, in at most 60 words. Agreement alone is not a message."),
        }),
      )
      .max(MAX_MESSAGES)
      .describe(`At most ${MAX_MESSAGES}.`),
  }),
  words: ({ messages }) => ({
    tags: [],
    lead: messages.length ? "" : "Nothing to add.",
    rest: messages.map(({ to, about, adds }) => md`To ${to}, on ${about}: ${adds}`),
  }),
});

const BARE_APPROVAL =
  /^\W*((i |totally |strongly |fully )*(agreed?|love|like|great|good|nice|yes|lgtm|\+1)\b.{0,24})$/is;

export type Member = { seat: Seat; said: string; group?: number };
export type Letter = { from: string; to: string; text: string };

export const delivered = (letters: Letter[], to: string): string =>
  paragraphs(...letters.map((letter) => letter.to === to && tagged("message", letter.text, { from: letter.from })));

/** Each member reads what its peers just said, and answers them by name. Nobody relays. */
export async function exchange(
  room: Meeting,
  key: string,
  members: Member[],
  terms: Pick<Ask<unknown>, "round" | "graceMs"> & { task: string; atLeastOne?: boolean },
): Promise<{ seats: Seat[]; letters: Letter[] }> {
  const peersOf = (name: string): Member[] => {
    const own = members.find(({ seat }) => seat.name === name);
    return members.filter((member) => member !== own && member.group === own?.group);
  };
  const peer = (from: string, to: string): string | undefined =>
    peersOf(from).find(({ seat }) => slug(seat.name) === slug(to))?.seat.name;
  const talkers = members.map(({ seat }) => seat).filter(({ name }) => peersOf(name).length > 0);
  const voices = await room.fanOut(key, talkers, {
    ...terms,
    shape: messages,
    optional: true,
    continues: true,
    turns: 1,
    prompt: ({ name }) =>
      paragraphs(...peersOf(name).map(({ seat, said }) => tagged("member", said, { name: seat.name })), terms.task),
    check: ({ messages }, { name }) => {
      if (messages.some(({ to }) => !peer(name, to))) return "a message was not addressed to one of the members shown";
      const owesMessage = terms.atLeastOne === true && messages.length === 0;
      const onlyApproves = messages.some(({ adds }) => BARE_APPROVAL.test(adds));
      return owesMessage || onlyApproves ? "bare approval adds nothing" : undefined;
    },
  });
  return {
    seats: members.map(({ seat }) => voices.find(({ name }) => name === seat.name) ?? seat),
    letters: voices.flatMap(({ name, answer }) =>
      answer.messages.map(({ to, about, adds }) => ({
        from: name,
        to: peer(name, to) as string,
        text: `On ${about}: ${adds}`,
      })),
    ),
  };
}
