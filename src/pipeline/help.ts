import { DIRECT_FLAGS } from "../command/direct.ts";
import { DOCS_URL } from "../common/home.ts";
import { flagsFor } from "../modes/flags.ts";
import { PERSONAS } from "../modes/personas.ts";
import { MODES } from "../modes/table.ts";
import { type Block, md } from "../report/blocks.ts";

/** A newcomer's two most likely situations come first. */
const USES = MODES.toSorted((a, b) => Number(!!b.rolling) - Number(!!a.rolling)).flatMap(({ uses }) => uses);

const usesTable = (): Block => ({
  table: [
    ["When", "Type"],
    ...USES.map(([situation, command]) => [situation, { code: command }]),
    ["A finding is wrong, or can wait", { code: "/council --dismiss ID <why>" }],
    ["Every later review should know something", { code: "/council --remember <rule>" }],
    ["A run should stop", { code: "/council cancel" }],
  ],
});

export const flagRows = (): [flag: string, about: string][] =>
  Object.entries(flagsFor(Object.keys(PERSONAS))).map(([name, flag]) => [
    `--${name}${"value" in flag ? ` ${flag.value.hint}` : ""}`,
    flag.about,
  ]);

export const directFlagRows = (): [flag: string, about: string][] =>
  Object.entries(DIRECT_FLAGS).map(([name, { hint, about }]) => [`--${name} ${hint}`, about]);

export const help = (): Block[] => [
  md`## Council`,
  usesTable(),
  md`The label \`council\` reviews every push. ${{ text: "All commands and flags", url: `${DOCS_URL}/commands.md` }}`,
];
