import { capitalised } from "../../common/text.ts";

/** A hat is a method of thinking. Each says what it leaves to the others, or they all drift to critique. */
export const HATS = {
  white:
    "Give facts, with file and line, before any reading of them: what is so, what changed, and what is unknown. Mark every guess. No judgement, feelings or ideas.",
  red: "Give your gut signal, unproved. Name who is affected, including those nobody has mentioned, what each will feel, and what they will do about it. No proof, critique or alternatives.",
  black:
    "Give risks, each with the mechanism by which it happens. Is the problem real? Is the fix in proportion? What happens if we do nothing? No benefits or alternatives.",
  yellow:
    "Give value, with evidence: direct gains, knock-on gains and costs avoided, and who gets each. No risks or alternatives.",
  green:
    "Give options: inside the frame, beside it, and outside it, with one that removes the problem altogether. Do not judge them.",
};

export type Hat = keyof typeof HATS;

const ALL: Hat[] = ["white", "red", "black", "yellow", "green"];

export const SEQUENCES: Record<"quick" | "simple" | "moderate" | "complex", Hat[]> = {
  quick: ["red"],
  simple: ["white", "black"],
  moderate: ALL,
  complex: ALL,
};

export const hatName = (hat: Hat): string => `${capitalised(hat)} hat`;
