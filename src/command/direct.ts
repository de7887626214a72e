import { nearMiss } from "../common/names.ts";
import type { Typed } from "./find.ts";

/** The flags that are commands of their own, and call no model. */
export const DIRECT_FLAGS = {
  dismiss: { hint: "ID [why]", about: "Dismiss a finding, or with `unread` accept what is unreviewed" },
  remember: { hint: "RULE", about: "Store a rule for every later review" },
  forget: { hint: "ID", about: "End a rule or a remembered dismissal" },
};

type DirectFlag = keyof typeof DIRECT_FLAGS;

/** A command that needs no model. A `hint` is a slip for one, and says what to type instead. */
export type Direct = { name: "help" } | { name: "cancel" } | { name: DirectFlag | "hint"; text: string };

const FLAG_NAMES = Object.keys(DIRECT_FLAGS) as DirectFlag[];
const MEANS_CANCEL = ["stop", "abort", "halt", "quit", "kill", "pause", "off", "disable", "nevermind"];
const MEANS_HELP = ["usage", "commands", "status", "version", "h"];

/** One word, alone on the command's line. */
const LONE_WORD = /^[^\S\n]*[-—–]*([a-z]+)[.!?]*[^\S\n]*(\n|$)/i;
const LEADING_FLAG = /^\s*[-—–]{1,2}([a-z]+)(?:[=:]|(?=\s|$))([\s\S]*)/i;
/** `dismiss a3f9`, with the dashes forgotten. */
const UNDASHED = /^\s*(dismiss|forget)\s+(unread|`?[0-9a-f]{4,12}`?)(\s|$)/i;

const hint = (command: string): Direct => ({ name: "hint", text: `Did you mean \`/council ${command}\`?` });
const hintAt = (flag: DirectFlag): Direct => hint(`--${flag} ${DIRECT_FLAGS[flag].hint}`);

function fromLoneWord(word: string): Direct | undefined {
  if (word === "help" || word === "cancel") return { name: word };
  if (MEANS_CANCEL.includes(word)) return hint("cancel");
  if (MEANS_HELP.includes(word)) return hint("help");
  const meant = nearMiss(word, ["help", "cancel"]);
  return meant ? hint(meant) : undefined;
}

export function readDirect({ rest }: Typed): Direct | undefined {
  const [, typedFlag = "", text = ""] = LEADING_FLAG.exec(rest) ?? [];
  const flag = FLAG_NAMES.find((name) => name === typedFlag.toLowerCase());
  if (flag) return { name: flag, text: text.trim() };

  const slip = typedFlag ? nearMiss(typedFlag.toLowerCase(), FLAG_NAMES) : UNDASHED.exec(rest)?.[1]?.toLowerCase();
  if (slip) return hintAt(slip as DirectFlag);
  const word = LONE_WORD.exec(rest)?.[1]?.toLowerCase() ?? "";
  const bareFlag = FLAG_NAMES.find((name) => name === word);
  if (bareFlag) return hintAt(bareFlag);
  return word ? fromLoneWord(word) : undefined;
}
