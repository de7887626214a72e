import { points, prose } from "../../meeting/answer-fields.ts";
import { conclusionShape, method, thoughtShape } from "./method.ts";

const POOL = {
  Inverter: "Find the assumption that every attempt shared, and suppose the opposite.",
  "Level Shifter": "Go one level of abstraction up, and one down, and see which problem is the real one.",
  "Constraint Swapper": "Treat what has been held fixed as free, and what has been free as fixed.",
  Outsider: "See it as another field would, one that has already solved its like.",
  "First Principles": "Forget the attempts, and start again from what must be true.",
};

export const unstick = method({
  title: "Unstick",
  when: "it is going in circles",
  frame: "the aim, why it is stuck, and what the thread says was tried.",
  pool: POOL,
  pick: (_, size) => Object.keys(POOL).slice(0, size),
  size: 3,
  sizes: [3, 5],
  task: "Reframe the problem in your way. Do not solve it.",
  thought: thoughtShape("submit_reframe", {
    trap: prose("The trap", "The way of seeing it that keeps them stuck."),
    reframe: prose("Reframe", "The problem, stated anew."),
    obvious: prose("Now obvious", "One or two sentences."),
    actions: points("Next steps", "One or two."),
    distorts: prose("What this frame distorts", "One sentence."),
  }),
  chairTask:
    "Find the real trap, and the reframe or combination of reframes that gets them moving. Do not solve the problem.",
  conclusion: conclusionShape(
    "submit_way_out",
    "The new way of seeing it that gets them moving, in at most 60 words.",
    "the problem as it is now framed.",
    {
      trap: prose("Why it is stuck", "One or two sentences."),
      action: prose("Next step", "One thing to do today."),
      watch: prose("Watch", "The sign that this way of seeing it is wrong too."),
    },
  ),
});
