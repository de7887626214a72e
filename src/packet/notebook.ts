import * as z from "zod";
import { splitLines } from "../common/text.ts";

const notebook = z.object({
  cells: z.array(z.object({ cell_type: z.string(), source: z.union([z.string(), z.array(z.string())]) })),
});

const INLINE_IMAGE = /(data:image\/[\w.+-]+;base64,)[\w+/=]+/g;

export const isNotebook = (path: string): boolean => path.endsWith(".ipynb");

/** A notebook's cells as a script, without their outputs. Nothing if the text is not a notebook. */
export function scriptOf(json: string): string | undefined {
  try {
    const cells = notebook.parse(JSON.parse(json)).cells.map(({ cell_type, source }) => {
      const text = [source].flat().join("");
      const shown = cell_type === "markdown" ? text.replace(INLINE_IMAGE, "$1…") : text;
      return `# %% [${cell_type}]\n${splitLines(shown).join("\n")}\n`;
    });
    return cells.join("\n");
  } catch {
    return undefined;
  }
}
