import { paragraphs } from "../../common/tagged.ts";
import type { Letter } from "../../rounds/peer-messages.ts";
import type { Heard } from "./members.ts";

export type Phase = { round: string; heard: Heard[]; letters: Letter[]; summary: string };

/** How the meeting went: its phases, and the chair's changes to the agenda. */
export type Course = { phases: Phase[]; changes: string[] };

/** What one seat said in a phase, for the chair. */
export function spokenIn({ heard, letters }: Pick<Phase, "heard" | "letters">, name: string): string {
  const sent = letters.filter(({ from }) => from === name).map(({ text }) => `To a peer: ${text}`);
  return paragraphs(heard.find(({ seat }) => seat.name === name)?.text, ...sent);
}
