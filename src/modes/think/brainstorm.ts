import { unique } from "../../common/lists.ts";
import { points, prose } from "../../meeting/answer-fields.ts";
import { conclusionShape, method, thoughtShape } from "./method.ts";

const POOL = {
  "First Principles": { kind: "challenger", looks: "Strip it to what must be true, and rebuild from there." },
  "User Advocate": { kind: "user", looks: "Start from one real person's day, and what they are trying to get done." },
  Contrarian: { kind: "challenger", looks: "Suppose that what everyone here takes for granted is wrong." },
  Futurist: { kind: "time", looks: "Stand five years on, with today's trends played out, and look back." },
  Operator: { kind: "technical", looks: "Be the one who must run it and repair it at night." },
  Economist: { kind: "business", looks: "Follow the incentives, the costs and who bears them." },
  Minimalist: { kind: "technical", looks: "Solve it by taking something away." },
  Historian: { kind: "time", looks: "Find where this was tried before, and why it ended as it did." },
  Competitor: { kind: "business", looks: "Be the rival who wants to make this irrelevant." },
};

const KINDS_SEATED = 3;

type Name = keyof typeof POOL;

/** One challenger first, then seats of kinds that are not yet there, so that the perspectives clash. */
function pick(picked: string[], size: number): string[] {
  const candidates = unique([...picked, ...Object.keys(POOL)]) as Name[];
  const seats = [candidates.find((name) => POOL[name].kind === "challenger") as Name];
  for (const name of candidates) {
    const isNewKind = seats.every((seat) => POOL[seat].kind !== POOL[name].kind);
    if (isNewKind && seats.length < KINDS_SEATED) seats.push(name);
  }
  return unique([...seats, ...candidates]).slice(0, size);
}

export const brainstorm = method({
  title: "Brainstorm",
  when: "the question is open",
  frame:
    "the problem, the constraints that are really fixed, and what success looks like. Pick perspectives that will clash.",
  pool: Object.fromEntries(Object.entries(POOL).map(([name, { looks }]) => [name, looks])),
  pick,
  size: 3,
  sizes: [2, 5],
  task: "Brainstorm from your perspective alone. The obvious ideas are already known.",
  thought: thoughtShape("submit_ideas", {
    assumptions: points("Assumptions questioned", "Two or three."),
    problem: prose("The real problem", "One sentence."),
    ideas: points("Ideas", "Three to five, each concrete enough to start on."),
    test: prose("The best one, stress-tested", "Where it breaks, and whether it survives."),
    effects: prose("Second-order effects", "What follows from it, and what follows from that."),
    risk: prose("Hidden risk", "One sentence."),
    provocation: prose("Provocation", "One uncomfortable question."),
  }),
  chairTask:
    "Listing the ideas is not a synthesis. Find what none of the voices could see alone, and let no field repeat another.",
  conclusion: conclusionShape(
    "submit_insights",
    "The recommendation, in at most 60 words.",
    "the recommended idea and its constraints.",
    {
      ground: prose("Ground covered", "One sentence."),
      contradictions: points("Where they contradict", "At most three."),
      combined: points("Only in combination", "Ideas that appear only when two voices are put together. At most two."),
      insights: points("Insights, most surprising first", "At most four."),
      tensions: points("Tensions worth keeping", "At most two."),
      drop: points("What to drop", "With the reason, in a few words each."),
    },
  ),
});
