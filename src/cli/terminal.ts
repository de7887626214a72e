import { render as colour } from "markdansi";
import yoctoSpinner from "yocto-spinner";
import { masked } from "../common/secrets.ts";
import type { Block } from "../report/blocks.ts";
import { defuseRunnerCommands, printable, ZERO_WIDTH } from "../report/inert.ts";
import { toText } from "../report/markdown.ts";
import type { Report } from "../report/report.ts";
import { verdict } from "../report/verdict.ts";

const MAX_WIDTH = 100;
/** Our own small print. Others' tags come escaped. */
const SMALL_PRINT = /(?<!\\)<\/?sub>/g;

const wantsColour = (): boolean => Boolean(process.stdout.isTTY) && !process.env.NO_COLOR;

export function forTerminal(markdown: string, color = wantsColour()): string {
  const width = Math.min(process.stdout.columns || MAX_WIDTH, MAX_WIDTH);
  const text = printable(markdown).replaceAll(ZERO_WIDTH, "").replace(SMALL_PRINT, "");
  // Wrapping can move `::error` to the start of a line, so it is defused last.
  return defuseRunnerCommands(colour(text, { color, width, hyperlinks: false, tableTruncate: false, codeBox: false }));
}

/** A terminal cannot fold, so the transcript comes first and the verdict is what stays on the screen. */
export function verdictMarkdown(report: Report): string {
  const { body, appendix } = verdict(report);
  return toText([...appendix, ...body], { said: report.minutes.said, terminal: true });
}

export type Progress = { show(blocks: Block[]): void; stop(): void };

const plainText = (block: Block): string => forTerminal(toText([masked(block)], { terminal: true }), false).trim();

/** Live progress on standard error: news as lines, and the count of the current round beside a spinner. */
export function startProgress(): Progress {
  const spinner = process.stderr.isTTY ? yoctoSpinner({ text: "Reading", handleSignals: false }).start() : undefined;
  const shown = new Set<string>();

  function showOnce(block: Block): void {
    const key = JSON.stringify(block);
    if (shown.has(key)) return;
    shown.add(key);
    const text = plainText(block);
    if (!text) return;
    spinner?.clear();
    process.stderr.write(`${text}\n`);
  }

  return {
    show(blocks) {
      const news = spinner ? blocks.slice(0, -1) : blocks;
      for (const block of news) showOnce(block);
      if (spinner) spinner.text = plainText(blocks.at(-1) ?? "").split("\n")[0] ?? "";
    },
    stop: () => void spinner?.stop(),
  };
}
