const all = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const part = (name, needs = []) => ({
  name,
  scope: `${name} works.`,
  needs,
  inputs: "a",
  outputs: "b",
  shown_by: "Voice-A",
});
const planned = { ask_first: "" };

/** The first added line that a seat was shown, as a finding. */
function findingIn({ text }) {
  const [, path, line, quote] =
    /<file path="([^"]+)"[^>]*>(?:\n(?!<\/file>).*)*?\n(\d+) \+ (\s*[^\s/*].{12,})/.exec(text) ?? [];
  const words = { title: "This line is wrong", problem: "It fails on empty input.", fix: "Guard it.", replacement: "" };
  return path ? [{ path, line: Number(line), quote, severity: "concern", ...words }] : [];
}

const rulings = ({ prompt }) =>
  all(prompt, /<finding id="(F\d+)"/g).map((id) => ({
    id,
    ruling: "keep",
    reason: "Traced it.",
    same_as: "",
    severity: "concern",
  }));

/** Where a schema's default answer would be refused, or would end the run early, these give one that carries it on. */
const INPUTS = {
  submit_seating: () => planned,
  submit_agenda: () => planned,
  submit_frame: () => planned,
  submit_approach: () => ({ ...planned, methods: ["analyze"] }),
  submit_review: (call) => ({
    findings: findingIn(call),
    against: /also the contrarian/.test(call.prompt) ? "Do nothing." : "",
  }),
  submit_notes: (call) => ({ findings: findingIn(call) }),
  submit_synthesis: (call) => ({ rulings: rulings(call), own_note: "", changed: "" }),
  submit_rebuttal({ body }) {
    const { stance } = body.messages.flatMap(({ content }) => content).findLast((block) => block.input?.stance).input;
    return { held_stance: stance, stance, concession: "", evidence: "" };
  },
  submit_sections: ({ prompt }) => ({
    sections: /let them disagree: (.*)\./
      .exec(prompt)[1]
      .split("; ")
      .map((lens) => ({
        lens: lens.replace(/ \(.*/, ""),
        contribution: `As ${lens}.`,
        stance: "ship",
        because: "It works.",
      })),
  }),
  submit_messages: ({ text }) => ({
    messages: [
      {
        to: all(text, /<member name="([^"]+)"/g).at(-1),
        about: "your first point",
        adds: "It also holds for retries.",
      },
    ],
  }),
  submit_split: () => ({ parts: [part("Store")] }),
  submit_plan: () => ({ parts: [part("Store"), part("Serve", ["Store"])] }),
  submit_audit: () => ({ confidence: "high" }),
  submit_team: () => ({
    members: ["Design", "Tests"].map((name) => ({ name, brief: `Look at ${name}.`, tasks: ["Read it."] })),
  }),
  submit_report: () => ({ disputes: [] }),
  submit_result: () => ({ send_back: "" }),
};

/** A scripted finding or ruling need only give the fields that its test is about. */
const ITEMS = {
  findings: (finding) => ({ side: "new", there_before: false, decision: "", ...finding }),
  rulings: (ruling) => ({ worth: "must", fix_from: ruling.id, adds: "", unseen: "", ...ruling }),
};

/** A model script under which every mode runs its ordinary course. It judges nothing. */
export function plausible(call, given = {}) {
  const input = { ...INPUTS[call.wanted]?.(call), ...given };
  for (const [field, complete] of Object.entries(ITEMS)) {
    if (Array.isArray(input[field])) input[field] = input[field].map(complete);
  }
  return { input };
}
