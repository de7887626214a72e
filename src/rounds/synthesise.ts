import { awaitAll } from "../common/await-all.ts";
import { pack } from "../common/lists.ts";
import { paragraphs, tagged } from "../common/tagged.ts";
import { dismissalsFor, dismissalsText } from "../findings/dismissals.ts";
import { recallEarlier } from "../findings/earlier.ts";
import type { Claim, Finding, Settled } from "../findings/finding.ts";
import type { Panel } from "../findings/fold.ts";
import { claimsToCheck } from "../findings/ground.ts";
import { RULING_RULES } from "../findings/ruling-schema.ts";
import { applyRulings, type Ruled } from "../findings/rulings.ts";
import type { Shape } from "../meeting/answer-schema.ts";
import type { Meeting, Seat } from "../meeting/types.ts";
import type { Source } from "../packet/source.ts";
import { CHAIR, type Statement, unnamed } from "./chair.ts";
import type { Judgement } from "./closing-schema.ts";
import type { Objection } from "./stances.ts";

/** One answer has room for this many rulings. More claims get more calls. */
const CLAIMS_PER_CALL = 60;
const ID_RULE = "Readers never see the ids, so use them in id fields only.";
const ONLY_RULINGS = "Only your rulings are used from this answer, so keep all else as short as you can.";

export type ChairTask<T> = {
  shape: Shape<T>;
  task: string;
  statements: Statement[];
  /** Built by code from the answers. The chair only says what became of each. */
  objections: Objection[];
  claims?: Claim[];
  /** More code to check the claims against. */
  evidence?: string;
  earlierFindings?: Finding[];
  panel?: Panel;
  chair?: Seat;
  /** How many turns may go to tools. */
  turns?: number;
  check?(answer: T): string | false | undefined;
};

export type Synthesis<T> = Omit<Ruled, "settled"> & {
  /** Missing when the chair failed. All else still stands. */
  answer: T | undefined;
  settled: Settled[];
};

/** In the order of the code, so that duplicates meet in one call. */
function intoBatches(claims: Claim[]): Claim[][] {
  const ordered = claims.toSorted((a, b) => a.path.localeCompare(b.path, "en") || a.line - b.line);
  return pack(ordered, CLAIMS_PER_CALL);
}

function toRuleOn(claims: Claim[], { packet }: Source): string {
  if (claims.length === 0) return "";
  const dismissals = dismissalsFor(claims, packet.memory.precedents);
  return paragraphs(...claimsToCheck(claims), RULING_RULES, dismissalsText(dismissals));
}

/** The closing call: the chair checks the findings, answers the dissent, and sums up. */
export async function synthesise<T extends Judgement>(
  meeting: Meeting,
  source: Source,
  key: string,
  brief: ChairTask<T>,
): Promise<Synthesis<T>> {
  const { shape, task, objections, claims = [], earlierFindings = [], chair = CHAIR, turns, check } = brief;
  const masks = unnamed(meeting, key, brief.statements);
  const earlier = await recallEarlier(meeting.within(key), source, earlierFindings);
  const order = meeting.shuffle(`${key}/dissent`, objections);
  const idOf = (objection: Objection): string => `D${order.indexOf(objection) + 1}`;
  const dissent = order.map((objection) =>
    tagged("dissent", objection.words, { id: idOf(objection), from: masks.labelOf(objection.seat) }),
  );

  const [first = [], ...more] = intoBatches(claims);
  const common = { round: "Synthesis", shape, ...(turns !== undefined && { turns }) };
  const [closing, ...extra] = await awaitAll([
    meeting.ask(key, chair, {
      ...common,
      ...(check && { check }),
      closing: true,
      prompt: () =>
        paragraphs(masks.text, brief.evidence, toRuleOn(first, source), earlier.text, ...dissent, task, ID_RULE),
    }),
    ...more.map((batch, index) =>
      meeting.ask(`${key}/rulings ${index + 2}`, chair, {
        ...common,
        prompt: () => paragraphs(toRuleOn(batch, source), earlier.text, ONLY_RULINGS, ID_RULE),
      }),
    ),
  ]);
  const answer = closing && masks.restore(closing.answer);
  const rulings = [...(answer?.rulings ?? []), ...extra.flatMap((voice) => voice?.answer.rulings ?? [])];

  // What a seat has just found again is not fixed, whatever else the chair says.
  const claimedFixed = answer?.fixed.filter(({ id }) => !rulings.some(({ same_as }) => same_as === id)) ?? [];
  const fixed = await earlier.confirm(claimedFixed);
  const unfixed = [...earlier.findings].filter(([, finding]) => !fixed.some(({ id }) => id === finding.id));
  const ruled = applyRulings(claims, rulings, {
    chair: chair.name,
    commit: source.packet.commit,
    voices: brief.statements.length,
    panel: brief.panel ?? [],
    earlier: new Map(unfixed),
    takenIds: earlierFindings.map(({ id }) => id),
    precedents: source.packet.memory.precedents,
  });
  const answered = objections.map((objection) => {
    const entry = answer?.dissent.find(({ id }) => id === idOf(objection));
    return { ...objection, fate: entry?.fate ?? "not addressed", why: entry?.reason ?? "" };
  });
  return { ...ruled, answer, dissent: [...answered, ...ruled.dissent], settled: [...fixed, ...ruled.settled] };
}
