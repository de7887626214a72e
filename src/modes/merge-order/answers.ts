import * as z from "zod";
import { required } from "../../meeting/answer-fields.ts";
import { type AnswerOf, shape } from "../../meeting/answer-schema.ts";
import { md } from "../../report/blocks.ts";

const line = (description: string) =>
  required(`${description} Under 200 characters: point, and paste nothing.`).max(199);

export const standup = shape({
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
    tags: ["inferred, not its author's words"],
    lead: "",
    rest: [
      { list: [md`**doing:** ${doing}`, md`**owns:** ${owns}`, md`**blocked:** ${blocked}`, md`**path:** ${path}`] },
    ],
  }),
});

export type Standup = AnswerOf<typeof standup>;

export const remark = shape({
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
