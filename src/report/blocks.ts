/** Our own markup with others' text in its slots. The text is made inert when it is rendered. */
export type Line = { markup: string[]; slots: Inline[] };
export type Inline = string | number | Line | { code: string } | { text: string; url: string };

export type Block =
  /** Anyone's prose. */
  | string
  | Line
  | { list: Inline[]; style?: "numbers" | "tasks" }
  | { table: Inline[][] }
  | { graph: [from: string, to: string][] }
  | { listing: string }
  /** The seats' raw words from one round of the minutes. A round that no block places is appended, folded. */
  | { round: string }
  | { title: string; folded?: boolean; blocks: Block[] };

export const md = (markup: TemplateStringsArray, ...slots: Inline[]): Line => ({ markup: [...markup], slots });

export const joined = (slots: Inline[], separator: string): Line => ({
  markup: ["", ...slots.map((_, index) => (index < slots.length - 1 ? separator : ""))],
  slots,
});

export const section = (title: string, ...blocks: Block[]): Block => ({ title, blocks });

export const folded = (title: string, ...blocks: Block[]): Block => ({ title, folded: true, blocks });

/** `**Label:** text`, or nothing when there is no text. */
export const labelled = (label: string, text: string): Block => (text.trim() ? md`**${label}:** ${text}` : "");
