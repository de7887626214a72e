import { paragraphs, tagged } from "../../common/tagged.ts";
import type { Meeting, Seat } from "../../meeting/types.ts";
import { labelled } from "../../report/blocks.ts";
import { CHAIR, unnamed } from "../../rounds/chair.ts";
import { delivered, exchange, type Letter } from "../../rounds/peer-messages.ts";
import type { Input } from "../mode.ts";
import type { Agenda } from "./agenda.ts";
import { hatTask, steering } from "./answers.ts";
import { type Hat, hatName } from "./hats.ts";
import { type Heard, hear } from "./members.ts";

export type Phase = { round: string; heard: Heard[]; letters: Letter[]; summary: string };
export type Course = { phases: Phase[]; changes: string[] };

const REPLY_TASK =
  "Answer the members whose points you can correct, dispute or build on, still under this hat. Never repeat yourself. Sending no message is fine.";

/** What one seat said in a phase, for the chair. */
export const spokenIn = ({ heard, letters }: Pick<Phase, "heard" | "letters">, name: string): string =>
  paragraphs(
    heard.find(({ seat }) => seat.name === name)?.text,
    ...letters.map(({ from, text }) => from === name && `To a peer: ${text}`),
  );

/** The hats all at once, each blind to the others. */
export async function solo(room: Meeting, seats: Seat[], agenda: Agenda, { source, settings }: Input): Promise<Course> {
  const prompt = (seat: Seat): string =>
    hatTask(agenda.hats.find((hat) => hatName(hat) === seat.name) as Hat, agenda, source.packet.isChange);
  const heard = await hear(room, "hats", seats, agenda, {
    round: "The hats",
    prompt,
    graceMs: settings.huddle.grace_seconds * 1000,
  });
  return { phases: [{ round: "The hats", heard, letters: [], summary: "" }], changes: [] };
}

/** One hat at a time. A phased lens starts each phase afresh from the synopsis; a team member keeps its conversation. */
export async function inPhases(
  room: Meeting,
  members: Seat[],
  agenda: Agenda,
  { source, settings }: Input,
): Promise<Course> {
  const team = agenda.mode === "team";
  const graceMs = settings.huddle.grace_seconds * 1000;
  const coming = [...agenda.hats];
  const course: Course = { phases: [], changes: [] };
  let seats = members;
  let letters: Letter[] = [];
  let [synopsis, unnamedSynopsis, question] = ["", "", ""];
  let greenAgain = false;

  for (let hat = coming.shift(); hat; hat = coming.shift()) {
    const again = course.phases.some(({ round }) => round === hatName(hat));
    const round = again ? `${hatName(hat)}, second pass` : hatName(hat);
    const task = paragraphs(
      hatTask(hat, agenda, source.packet.isChange),
      question && `The chair asks: ${question}`,
      course.phases.length > 0 && "Add only what is new.",
    );
    const prompt = ({ name }: Seat): string =>
      paragraphs(team ? delivered(letters, name) : tagged("synopsis", synopsis), task);
    const heard = await hear(room, round, seats, agenda, {
      round,
      prompt,
      graceMs,
      continues: team,
      optional: course.phases.length > 0,
    });
    if (heard.length === 0) continue;

    if (team) {
      const present = heard.map(({ seat, text }) => ({
        seat,
        said: text,
        group: agenda.lenses.find(({ name }) => name === seat.name)?.group ?? 0,
      }));
      const talk = await exchange(room, `${round}/messages`, present, {
        round: `${round}, messages`,
        task: REPLY_TASK,
        graceMs,
      });
      seats = seats.map((seat) => talk.seats.find(({ name }) => name === seat.name) ?? seat);
      letters = talk.letters;
    }

    // One key for all phases, so that a label means the same member throughout the synopsis.
    const masks = unnamed(
      room,
      "members",
      members.map(({ name }) => ({ seat: name, text: spokenIn({ heard, letters }, name) })),
    );
    const ahead = coming.length ? `Still to come: ${coming.map(hatName).join(", ")}.` : "No hat is left on the agenda.";
    const brief = paragraphs(
      tagged("synopsis", unnamedSynopsis),
      masks.text,
      `You wear the Blue hat. That was the ${round}. ${ahead} Sum it up and steer.`,
    );
    const steered = (await room.ask(`${round}/chair`, CHAIR, { round, shape: steering, prompt: () => brief, turns: 1 }))
      ?.answer;
    const named = masks.restore(steered);
    course.phases.push({ round, heard, letters, summary: named?.summary ?? "" });
    room.progress(round, labelled(round, named?.summary ?? ""));
    [unnamedSynopsis, synopsis, question] = [
      steered?.synopsis ?? unnamedSynopsis,
      named?.synopsis ?? synopsis,
      named?.question ?? "",
    ];

    const skipped = coming.splice(
      0,
      named?.next === "conclude" ? coming.length : Number(named?.next === "skip the next hat"),
    );
    if (skipped.length) course.changes.push(`Skipped the ${skipped.map(hatName).join(", ")}: ${named?.why}`);
    if (named?.next === "second green pass" && !greenAgain) {
      greenAgain = true;
      coming.push("green");
      course.changes.push(`Added a pass for the Green hat: ${named.why}`);
    }
  }
  return course;
}
