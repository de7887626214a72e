import { render as colour } from "markdansi";
import yoctoSpinner from "yocto-spinner";
import { masked } from "../common/secrets.ts";
import type { Block } from "../report/blocks.ts";
import { printable, ZERO_WIDTH } from "../report/inert.ts";
import { toText } from "../report/markdown.ts";
import type { Report } from "../report/report.ts";
import { verdict } from "../report/verdict.ts";

const MAX_WIDTH = 100;

export function forTerminal(markdown: string, color = !!process.stdout.isTTY && !process.env.NO_COLOR): string {
  const width = Math.min(process.stdout.columns || MAX_WIDTH, MAX_WIDTH);
  const text = printable(markdown)
    .replaceAll(ZERO_WIDTH, "")
    .replace(/(?<!\\)<\/?sub>/g, "");
  return colour(text, { color, width, hyperlinks: false, tableTruncate: false, codeBox: false });
}

/** A terminal cannot fold, so the transcript comes first and the verdict is what stays on the screen. */
export function verdictText(report: Report): string {
  const { body, appendix } = verdict(report);
  return forTerminal(toText([...appendix, ...body], { said: report.minutes.said, terminal: true }));
}

/** Live progress on standard error: news as lines, and the count of the current round beside a spinner. */
export function startProgress(): { show(blocks: Block[]): void; stop(): void } {
  const spinner = process.stderr.isTTY ? yoctoSpinner({ text: "Reading", handleSignals: false }).start() : undefined;
  const shown = new Set<string>();
  return {
    show(blocks) {
      for (const block of blocks) {
        const key = JSON.stringify(block);
        const isLast = block === blocks.at(-1);
        if (shown.has(key)) continue;
        const text = forTerminal(toText([masked(block)], { terminal: true }), false).trim();
        if (isLast && spinner) spinner.text = text.split("\n")[0] ?? "";
        else if (text) {
          shown.add(key);
          spinner?.clear();
          process.stderr.write(`${text}\n`);
        }
      }
    },
    stop: () => void spinner?.stop(),
  };
}
