import * as z from "zod";
import { unique } from "../common/lists.ts";
import { paragraphs, tagged } from "../common/tagged.ts";
import { fixedField, recall } from "../findings/earlier.ts";
import { type Claim, type Finding, type Settled, worstFirst } from "../findings/finding.ts";
import { claimText } from "../findings/ground.ts";
import { applyRulings, RULING_RULES, rulingsField } from "../findings/rulings.ts";
import { choice } from "../meeting/answer-fields.ts";
import type { Shape } from "../meeting/answer-schema.ts";
import type { Meeting, Seat } from "../meeting/types.ts";
import type { Source } from "../packet/source.ts";
import type { Dissent } from "../report/report.ts";
import { CHAIR, type Statement, unnamed } from "./chair.ts";

/** One answer has room for this many rulings. Findings past it, the mildest, are marked as not checked. */
const MAX_CHECKED = 80;

const judging = {
  rulings: rulingsField,
  fixed: fixedField,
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

export type Objection = Omit<Dissent, "fate" | "why">;

export type Case<T> = {
  shape: Shape<T>;
  task: string;
  statements: Statement[];
  /** Built by code from the answers. The chair only says what became of each. */
  objections: Objection[];
  claims?: Claim[];
  earlierFindings?: Finding[];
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

/** The closing call: the chair checks the findings, answers the dissent, and sums up. */
export async function synthesise<T extends Judgement>(
  meeting: Meeting,
  source: Source,
  key: string,
  brief: Case<T>,
): Promise<Synthesis<T>> {
  const { shape, task, objections, claims = [], earlierFindings = [], chair = CHAIR } = brief;
  const masks = unnamed(meeting, key, brief.statements);
  const earlier = await recall(meeting.within(key), source, earlierFindings);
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
    earlier.text,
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

  const rulings = answer?.rulings ?? [];
  const fixed = earlier.confirm(answer?.fixed.filter(({ id }) => !rulings.some(({ same_as }) => same_as === id)) ?? []);
  const open = new Map([...earlier.findings].filter(([, finding]) => !fixed.some(({ id }) => id === finding.id)));
  const { findings, setAside, regraded, upheld } = applyRulings(claims, rulings, open, {
    chair: chair.name,
    commit: source.packet.commit,
    panel: brief.statements.length,
    takenIds: earlierFindings.map(({ id }) => id),
  });
  const logged = objections.map((objection) => {
    const entry = answer?.dissent.find(({ id }) => id === idOf(objection));
    return { ...objection, fate: entry?.fate ?? "not addressed", why: entry?.reason ?? "" };
  });
  const refuted = unique(setAside.map(({ seat }) => seat)).filter((seat) => !upheld.has(seat));
  return { answer, findings, dissent: [...logged, ...setAside], settled: [...fixed, ...regraded], refuted };
}
