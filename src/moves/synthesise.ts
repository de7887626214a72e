import * as z from "zod";
import { paragraphs, tagged } from "../common/tagged.ts";
import type { Shape } from "../meeting/shape.ts";
import type { Meeting, Seat } from "../meeting/types.ts";
import type { Source } from "../packet/source.ts";
import { worstFirst } from "../report/findings.ts";
import type { Dissent, Finding, Settled, Tracked } from "../report/report.ts";
import { CHAIR, type Statement, unnamed } from "./chair.ts";
import { type Claim, claimText } from "./claims.ts";
import { choice } from "./fields.ts";
import { applyRulings, RULING_RULES, rulingsField } from "./rulings.ts";

/** One answer has room for this many rulings. Findings past it, the mildest, are marked as not checked. */
const MAX_CHECKED = 80;

const judging = {
  rulings: rulingsField,
  fixed: z
    .array(z.object({ id: z.string(), how: z.string().describe("One sentence: what in the code fixes it.") }))
    .describe("Each <earlier_finding> that you confirmed is fixed. Leave out any that you did not confirm."),
  dissent: z
    .array(
      z.object({
        id: z.string(),
        fate: choice(["taken up", "overruled", "open"]),
        reason: z.string().describe("At most 15 words."),
      }),
    )
    .describe("One entry for each <dissent>."),
};

export type Judgement = z.infer<z.ZodObject<typeof judging>>;

/** A closing shape: what every chair rules on, then what this mode wants to know. */
export function closingShape<F extends z.ZodRawShape>(name: `submit_${string}`, description: string, fields: F) {
  const schema = z.object({ ...judging, ...fields });
  return { name, description, schema } as Shape<Judgement & z.infer<z.ZodObject<F>>> & { schema: z.ZodObject };
}

export type Objection = { seat: string; words: string };

export type Case<T> = {
  shape: Shape<T>;
  task: string;
  statements: Statement[];
  /** Built by code from the answers. The chair only says what became of each. */
  objections: Objection[];
  claims?: Claim[];
  standing?: Tracked[];
  chair?: Seat;
  check?(answer: T): string | false | undefined;
};

export type Synthesis<T> = {
  /** Missing when the chair failed. All else still stands. */
  answer: T | undefined;
  findings: Finding[];
  dissent: Dissent[];
  settled: Settled[];
  /** The seats that raised findings, all of which were set aside. */
  refuted: string[];
};

async function earlierText(meeting: Meeting, source: Source, earlier: Map<string, Tracked>): Promise<string> {
  const places = await meeting.step("earlier", () =>
    Promise.all([...earlier.values()].map(({ path, quote, line }) => source.locate(path, quote, line))),
  );
  const texts = [...earlier].map(([id, { path, title, text, quote, dismissedBy }], index) => {
    const anchor = places[index]?.anchor;
    const now = anchor
      ? `Its code is ${anchor.side === "LEFT" ? "among the removed lines" : `now at line ${anchor.from}`}.`
      : "Its code has changed or gone.";
    return tagged("earlier_finding", [title, text, tagged("code", quote), now].join("\n"), {
      id,
      path,
      state: dismissedBy ? "dismissed" : "open",
    });
  });
  return paragraphs(
    ...texts,
    texts.length > 0 &&
      "These are already posted. A <finding> about the same defect, however it is worded, is a duplicate of the earlier one. Changed code is not proof of a fix: check that the defect itself is gone.",
  );
}

/** The closing call: the chair checks the findings, answers the dissent, and sums up. */
export async function synthesise<T extends Judgement>(
  meeting: Meeting,
  source: Source,
  key: string,
  brief: Case<T>,
): Promise<Synthesis<T>> {
  const { shape, task, objections, claims = [], standing = [], chair = CHAIR } = brief;
  const masks = unnamed(meeting, key, brief.statements);
  const earlier = new Map(standing.map((finding, index) => [`E${index + 1}`, finding]));
  const checked = claims
    .filter(({ anchor }) => anchor)
    .sort(worstFirst)
    .slice(0, MAX_CHECKED);
  const order = meeting.shuffle(`${key}/dissent`, objections);
  const idOf = (objection: Objection): string => `D${order.indexOf(objection) + 1}`;
  const prompt = paragraphs(
    masks.text,
    ...checked.map((claim) => claimText(claim, true)),
    checked.length > 0 && RULING_RULES,
    await earlierText(meeting.within(key), source, earlier),
    ...order.map((objection) =>
      tagged("dissent", objection.words, { id: idOf(objection), from: masks.labelOf(objection.seat) }),
    ),
    task,
    "Readers never see the ids, so use them in id fields only.",
  );
  const voice = await meeting.ask(key, chair, {
    round: "Synthesis",
    shape,
    prompt: () => prompt,
    closing: true,
    ...(brief.check && { check: brief.check }),
  });
  const answer = voice && masks.restore(voice.answer);

  const settled = (answer?.fixed ?? []).flatMap(({ id, how }): Settled[] => {
    const finding = earlier.get(id);
    const raisedAgain = answer?.rulings.some(({ ruling, same_as }) => ruling === "duplicate" && same_as === id);
    if (!finding || raisedAgain) return [];
    earlier.delete(id);
    return [{ id: finding.id, how: "fixed", why: how }];
  });
  const { findings, setAside, upheld } = applyRulings(claims, answer?.rulings ?? [], earlier);
  const logged = objections.map((objection) => {
    const entry = answer?.dissent.find(({ id }) => id === idOf(objection));
    return { ...objection, fate: entry?.fate ?? "not addressed", why: entry?.reason ?? "" };
  });
  const refuted = [...new Set(setAside.map(({ seat }) => seat))].filter((seat) => !upheld.has(seat));
  return { answer, findings, dissent: [...logged, ...setAside], settled, refuted };
}
