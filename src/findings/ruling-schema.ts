import * as z from "zod";
import { paragraphs } from "../common/tagged.ts";
import { choice } from "../meeting/answer-fields.ts";
import { SEVERITIES } from "./finding.ts";

const ruling = z.object({
  id: z.string(),
  reason: z
    .string()
    .describe(
      'One sentence with the evidence that you checked, as file:line where you can. Do not restate the finding. For a duplicate, "".',
    ),
  ruling: choice(["keep", "duplicate", "there before", "dismissed before", "set aside"]),
  same_as: z
    .string()
    .describe(
      'For a duplicate, the id of the finding that you keep, or of the earlier finding. For dismissed before, the id of the dismissal. Otherwise "".',
    ),
  severity: choice(SEVERITIES),
  worth: choice(["must", "should", "skip"]),
  fix_from: z
    .string()
    .describe('The id of this finding, or of a duplicate, whose fix and <suggestion> to post. "" posts no suggestion.'),
  adds: z.string().describe('A detail that the author needs and only a duplicate gave, in one sentence. Usually "".'),
  unseen: z
    .string()
    .describe(
      'The name of an outside library or service that it rests on and that you could not see. Not the language or its standard library. Usually "".',
    ),
});

export const rulingsField = z.array(ruling);

export type Ruling = z.infer<typeof ruling>;

export const RULING_RULES = paragraphs(
  "Rule on every <finding>. Authors switch a reviewer off for a few findings that waste their time, and ship a bug for one missed, so ask two things of each.",
  "Is it true? Check it against the code. Set it aside only when you can refute it: the code prevents it, or it is plainly what the change set out to do and no recorded decision forbids that, or it is taste and names no failure. If it failed in the same way before, and the change neither rewrote that code nor gave it new callers, rule there before. Findings with one cause, or that one fix would end, are duplicates: keep the clearest. Grade by real harm; a blocker needs a failure that you traced.",
  "Would the maintainer act on it? Picture them reading it on this pull request.\n- must: they would not merge without the fix. Ordinary use, or an attacker, meets a wrong result, a crash, a hang, lost or leaked data, or a hole.\n- should: they would fix it now. It will bite in use that this project really has, though seldom or mildly.\n- skip: they would agree and merge anyway. It needs an input, a scale or a timing that nothing shown will bring; or it costs only wording, tidiness or a little time; or it asks for hardening, a test, or another design that is no more correct.\nBeing true, or being raised by several voices, is not worth. What you skip is still shown, folded, so between should and skip, skip, unless it exposes something private or destroys something.",
  "A <suggestion> replaces the quoted lines at one click. Pass one only if it is the whole fix and breaks nothing.",
);
