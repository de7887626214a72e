import * as z from "zod";
import { unique } from "../../common/lists.ts";
import { slug } from "../../common/names.ts";
import { paragraphs } from "../../common/tagged.ts";
import { choice } from "../../meeting/answer-fields.ts";
import { shape } from "../../meeting/answer-schema.ts";
import type { Meeting, Seat } from "../../meeting/types.ts";
import { OPERATIONAL, SECONDARY, SENSITIVE } from "../../packet/file-filters.ts";
import type { Packet } from "../../packet/packet.ts";
import { plan } from "../../rounds/chair.ts";
import type { Input } from "../mode.ts";

const FIT = "best fit";

const ROWS = {
  review: { seats: ["reviewer", "skeptic", FIT], deep: "", when: "a review of code" },
  security: {
    seats: ["security-hawk", "architect", "operator"],
    deep: "architect",
    when: "auth, data or outside input",
  },
  operations: {
    seats: ["operator", "pragmatist", "architect"],
    deep: "architect",
    when: "infrastructure, deploys or reliability",
  },
  choice: { seats: ["skeptic", "pragmatist", FIT], deep: "skeptic", when: "a choice between options" },
  debugging: { seats: ["skeptic", "operator", "reviewer"], deep: "skeptic", when: "the cause of a bug" },
  new: { seats: ["architect", "pragmatist", "user-advocate"], deep: "architect", when: "something new" },
};

const seating = shape({
  name: "submit_seating",
  description: "Who should sit, and on what.",
  schema: z.object({
    kind: choice(
      ["review", "security", "operations", "choice", "debugging", "new"],
      Object.entries(ROWS)
        .map(([kind, { when }]) => `${kind}: ${when}`)
        .join(". "),
    ),
    best_fit: z
      .string()
      .describe("The one persona that this subject needs most, other than skeptic, reviewer and pragmatist."),
    options: z
      .array(z.string())
      .describe(
        "If the subject is a question, its two to five possible answers, each in at most six words. Empty for a review of a change.",
      ),
    hypotheses: z.array(z.string()).describe("For debugging, three rival causes. Otherwise empty."),
    ask_first: z
      .string()
      .describe('Only if there is really nothing to go on, the one question to ask. Nearly always "".'),
  }),
});

const DANGEROUS =
  /\b(eval|exec|execSync|spawn|innerHTML|redirect|encodeUrl|escapeHtml|__proto__|subprocess|pickle|Authorization|cookie|cors|csrf)\b|\bSELECT\b.{1,200}\bFROM\b/i;
const RUNTIME = /\b(retry|retries|timeout|setTimeout|setInterval|queue|socket|stream|listener|pool|cache|signal)\b/i;
const INTERFACE = /\.(tsx|jsx|vue|svelte|css|html|d\.ts)$|(^|\/)(cli|ui|api)\//;
const MANY_FILES = 12;

/** The third seat of a code review, from the paths and the changed lines. */
function bestFit({ files }: Packet): { id: string; why: string } {
  const main = files.filter(({ path }) => !SECONDARY.test(path));
  const named = (pattern: RegExp): boolean => main.some(({ path }) => pattern.test(path));
  const touched = (pattern: RegExp): boolean =>
    main.some(({ hunks }) => hunks.some(({ lines }) => lines.some((line) => line[0] !== " " && pattern.test(line))));
  if (named(SENSITIVE) || touched(DANGEROUS))
    return { id: "security-hawk", why: "code that handles auth or outside input" };
  if (named(OPERATIONAL) || touched(RUNTIME)) return { id: "operator", why: "code that can fail in production" };
  if (main.length >= MANY_FILES) return { id: "architect", why: "a change across many files" };
  if (named(INTERFACE) || main.length === 0) return { id: "user-advocate", why: "what users see" };
  return { id: "pragmatist", why: "a contained change" };
}

export type Seating = { seats: Seat[]; contrarian: string; why: string; options: string[] };

export async function seat(
  meeting: Meeting,
  { source: { packet }, flags, settings }: Input,
): Promise<Seating | { question: string }> {
  const { personas } = settings;
  const bare = packet.isChange && !packet.topic;
  const menu = Object.entries(personas).map(([id, { brief }]) => `${id}: ${brief.split("\n")[0]?.slice(0, 200)}`);
  const task = paragraphs(
    "Classify the <topic>, or the thread itself if there is none. The personas:",
    menu.join("\n"),
  );
  const planned = bare ? undefined : await plan(meeting, packet.brief, seating, task);
  if (planned?.ask_first.trim()) return { question: planned.ask_first };

  const row = ROWS[planned?.kind ?? (packet.isChange ? "review" : "new")];
  const byCode = bestFit(packet);
  const fits = [slug(planned?.best_fit ?? ""), packet.isChange ? byCode.id : "", "architect"];
  const fit = fits.find((id) => Object.hasOwn(personas, id) && !row.seats.includes(id)) as string;
  const ids = flags.seats ?? row.seats.map((id) => (id === FIT ? fit : id));
  const seated = flags.deep && !ids.includes(flags.deep) ? [...ids.slice(0, -1), flags.deep] : ids;
  const deep = flags.deep ?? (row.deep || (!flags.seats && fit === "security-hawk" ? fit : ""));
  const contrarian = ["skeptic", "pragmatist"].find((id) => seated.includes(id)) ?? seated.at(-1);

  const seats = seated.map((id, index): Seat => {
    const { name, brief } = personas[id] ?? { name: id, brief: "" };
    const hypothesis = planned?.kind === "debugging" && planned.hypotheses[index];
    const role = paragraphs(
      `You are the ${name}.\n${brief}`,
      hypothesis && `Test this hypothesis first, and say so if it fails: ${hypothesis}`,
    );
    return { name, role, tier: id === deep ? "deep" : "fast" };
  });
  const options = unique(planned?.options.map((option) => option.trim()).filter(Boolean) ?? []);
  return {
    seats,
    contrarian: seats[seated.indexOf(contrarian as string)]?.name ?? "",
    why: flags.seats ? "seated as asked" : `seated for ${planned || !packet.isChange ? row.when : byCode.why}`,
    options: options.length > 1 ? options : [],
  };
}
