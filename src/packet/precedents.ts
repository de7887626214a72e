import type { Precedent } from "../common/precedent.ts";
import { paragraphs, sealed, tagged } from "../common/tagged.ts";

const ABOUT_RULES = `Each <${sealed("rule")}> is a maintainer's standing rule for this repository, and counts as a guideline.`;

const ABOUT_DECISIONS = `Each <${sealed("decision")}> is one that the team has recorded, and it still stands. They were picked by shared words, so some may not bear on this work: say nothing of those. Where the work goes against one, say so and give its id, even if you would have decided otherwise.`;

/** One precedent as a model reads it. The dissent is left out, since code adds it to a finding. */
export function describePrecedent({ id, kind, title, text, path, reopen = [] }: Precedent): string {
  if (kind === "rule") return tagged(kind, text, { id });
  const reopening = reopen.map((fact) => `It would be reopened by: ${fact}`);
  return tagged(kind, [text || title, ...reopening].join("\n"), { id, title, path });
}

function introduced(introduction: string, precedents: Precedent[]): string {
  if (precedents.length === 0) return "";
  return [introduction, ...precedents.map(describePrecedent)].join("\n");
}

/** The rules and decisions, for the context that all seats share. Dismissals are for the chair alone. */
export function describePrecedents(precedents: Precedent[]): string {
  const rules = precedents.filter(({ kind }) => kind === "rule");
  const decisions = precedents.filter(({ kind }) => kind === "decision");
  return paragraphs(introduced(ABOUT_RULES, rules), introduced(ABOUT_DECISIONS, decisions));
}
