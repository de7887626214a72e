import * as z from "zod";
import { slug } from "../../common/names.ts";
import { grouped, paragraphs, tagged } from "../../common/tagged.ts";
import { choice, required } from "../../meeting/answer-fields.ts";
import { shape } from "../../meeting/answer-schema.ts";
import type { Seat } from "../../meeting/types.ts";
import { type Block, md } from "../../report/blocks.ts";
import { personaSeat } from "../../rounds/persona-seat.ts";
import type { Input, Run, Talk } from "../mode.ts";

const ROUND = "Reply";
const COUNCIL = ["reviewer", "skeptic", "pragmatist"];

const answer = shape({
  name: "submit_reply",
  description: "Your reply in the review thread.",
  schema: z.object({
    reply: required("The answer first, then the evidence as file:line. At most 90 words."),
    stand: choice(
      ["holds", "concedes", "answers"],
      "holds or concedes: on the finding that opened the thread. answers: a person opened it.",
    ),
    guideline: z
      .string()
      .describe(
        'If you concede, one general rule for reviews of this repository, in one line, that would have prevented the mistake. Otherwise "".',
      ),
  }),
  words: ({ reply, stand }) => ({ tags: [stand === "answers" ? "" : stand], lead: reply, rest: [] }),
});

function seatsFor({ flags, settings: { personas } }: Input, { finding }: Talk): Seat[] {
  const ids = flags.seats ?? (finding ? [finding.seat] : COUNCIL);
  return ids.map((id) => {
    // A huddle's lens or a team's member is no persona, and answers under the name that it had.
    const persona = personas[slug(id)] ??
      Object.values(personas).find(({ name }) => name === id) ?? { name: id, brief: "" };
    const isDeep = flags.deep ? flags.deep === slug(persona.name) : persona.name === finding?.seat;
    return personaSeat(persona, isDeep ? "deep" : "fast");
  });
}

const offerToRemember = (rule: string): Block[] => [
  md`So that this does not come back, a maintainer can comment:`,
  { listing: `/council --remember ${rule.replace(/\s+/g, " ")}` },
];

/** A question in a review thread goes to the seat that raised the finding, or to the council in a person's thread. */
export const reply: Run = async (meeting, input) => {
  const { source } = input;
  const talk = input.talk as Talk;
  const { finding, path, line } = talk;
  const comments = talk.comments.map(({ author, body }) => tagged("comment", body, { by: author }));
  const thread = grouped("review_thread", [tagged("code", talk.code), ...comments], { path, line });
  const context = [paragraphs(source.packet.overview, source.packet.parts[0]?.text, thread)];
  const voices = await meeting
    .within("thread", { context, tools: [...source.tools, answer] })
    .fanOut("reply", seatsFor(input, talk), {
      round: ROUND,
      shape: answer,
      closing: true,
      prompt: ({ name }) =>
        paragraphs(
          "Answer the <topic>, which was asked in this <review_thread> about these lines. With no topic, answer the thread's last point.",
          finding &&
            `${name === finding.seat ? "You" : "Another seat"} raised the finding that opened it. Check what the person says against the code. Concede if the finding was wrong, and hold if it is still right. Insistence is not evidence, and a promise to fix it is no reason to concede.`,
        ),
    });

  const conceded = voices.filter(({ answer }) => finding && answer.stand === "concedes");
  const own = conceded.find(({ name }) => name === finding?.seat);
  const rule = [own, ...conceded].map((voice) => voice?.answer.guideline.trim()).find(Boolean);
  return {
    headline: own ? "finding withdrawn" : "reply",
    method: "",
    blocks: [{ round: ROUND }, ...(rule ? offerToRemember(rule) : [])],
    settled: own && finding ? [{ id: finding.id, how: "conceded" }] : [],
  };
};
