import { PERSONAS } from "../modes/personas.ts";
import { flagsFor, MODES } from "../modes/table.ts";
import { type Block, md } from "../report/blocks.ts";

/** The repository that Council is published from. */
export const HOME = "council-bot/council";

/** A newcomer's two most likely situations come first. */
const USES = MODES.toSorted((a, b) => Number(!!b.rolling) - Number(!!a.rolling)).flatMap(({ uses }) => uses);

const usesTable = (): Block => ({
  table: [
    ["When", "Type"],
    ...USES.map(([situation, command]) => [situation, { code: command }]),
    ["A run should stop", { code: "/council cancel" }],
  ],
});

export const flagRows = (): [flag: string, about: string][] =>
  Object.entries(flagsFor(Object.keys(PERSONAS))).map(([name, flag]) => [
    `--${name}${"value" in flag ? ` ${flag.value.hint}` : ""}`,
    flag.about,
  ]);

export const help = (): Block[] => [
  md`## Council`,
  usesTable(),
  md`The label \`council\` reviews every push. ${{ text: "All commands and flags", url: `https://github.com/${HOME}/blob/main/docs/commands.md` }}`,
];
