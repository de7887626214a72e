import * as z from "zod";
import { criticalPath, cycles, type Needs, ordered } from "../../common/dependencies.ts";
import { points, prose, required } from "../../meeting/answer-fields.ts";
import { joined, md } from "../../report/blocks.ts";
import { conclusionShape, method, thoughtShape } from "./method.ts";

const part = {
  name: required("Two to four words, unique."),
  scope: z.string().describe("What is done when it is done, in one sentence."),
  needs: z.array(z.string()).describe("The exact names of the parts that must be finished before it can start."),
};

type Part = { name: string; needs: string[] };

const needsOf = (parts: Part[]): Needs<string> => new Map(parts.map(({ name, needs }) => [name, needs]));

function faultIn(parts: Part[]): string | undefined {
  const needs = needsOf(parts);
  const unknown = parts.flatMap((each) => each.needs).find((name) => !needs.has(name));
  const [cycle] = cycles(needs);
  if (needs.size < parts.length) return "two parts had the same name";
  if (unknown !== undefined) return `a part needed "${unknown}", which is not a part`;
  return cycle && `these parts waited on each other: ${cycle.join(", ")}`;
}

export const decompose = method({
  title: "Decomposition",
  when: "it is too big",
  frame:
    "what is to be split, why that is hard, and what the split is for. Pick the three strategies that suit it: the first three in general, the last three for a technical problem.",
  pool: {
    "By function": "Cut by what each piece is responsible for.",
    "By time": "Cut into stages that each end with something usable.",
    "By risk": "Cut so that the largest unknowns are settled first.",
    "By data flow": "Follow the data from where it enters to where it rests, and cut where its form changes.",
    "By user journey": "Cut into thin slices that each let a user finish one thing.",
    "By failure mode": "Cut by what can go wrong, so that each part contains one kind of failure.",
  },
  size: 3,
  sizes: [3, 3],
  task: "Split it with your strategy alone, into three to seven parts.",
  thought: thoughtShape(
    "submit_split",
    {
      parts: z.array(z.object({ ...part, inputs: z.string(), outputs: z.string() })).min(1),
      parallel: prose("In parallel", "What can run at the same time."),
      hardest: prose("Hardest", "Which part, and why."),
      misses: prose("What this cut misses", "One or two sentences."),
    },
    {
      more: ({ parts }) => [
        {
          list: parts.map(
            ({ name, scope, inputs, outputs, needs }) =>
              md`**${name}:** ${scope} *In:* ${inputs} *Out:* ${outputs} *Needs:* ${needs.join(", ") || "nothing"}`,
          ),
        },
      ],
    },
  ),
  chairTask:
    "Make one plan from these cuts, of three to nine parts that a team could pick up tomorrow. Where the cuts disagree there is a design decision: name it. A dependency must be a real one, so that the rest can run in parallel.",
  conclusion: conclusionShape(
    "submit_plan",
    "How to go about it, where to start and which part is hardest, in at most 60 words.",
    "the hardest part alone, as a problem to work on.",
    {
      parts: z
        .array(
          z.object({
            ...part,
            shown_by: z.string().describe("The label of the voice, or voices, whose cut showed it."),
          }),
        )
        .min(1),
      decisions: points("Design decisions", "Where the cuts disagreed, and which way you would go. At most three."),
      hidden: points("Hidden complexity", "At most three."),
    },
  ),
  check: ({ parts }) => faultIn(parts),
  blocks({ parts }) {
    const needs = needsOf(parts);
    const tasks = ordered(needs).flatMap((name) => parts.filter((each) => each.name === name));
    const longest = criticalPath(needs);
    return [
      { list: tasks.map(({ name, scope, shown_by }) => md`**${name}:** ${scope} *(${shown_by})*`), style: "tasks" },
      { graph: parts.flatMap(({ name, needs }) => needs.map((need): [string, string] => [need, name])) },
      longest.length > 1 ? md`**Critical path:** ${joined(longest, " → ")}` : "",
    ];
  },
});
