import { paragraphs, tagged } from "../../common/tagged.ts";
import type { Meeting, Seat } from "../../meeting/types.ts";
import { labelled } from "../../report/blocks.ts";
import { delivered, exchange, type Letter } from "../../rounds/peer-messages.ts";
import type { ChangeRead } from "../../rounds/read-in-parts.ts";
import type { Agenda } from "./agenda.ts";
import { hatTask } from "./answers.ts";
import type { Course, Phase } from "./course.ts";
import { type Hat, hatName } from "./hats.ts";
import { type Heard, hear } from "./members.ts";
import { type Ahead, askChairToSteer, revised } from "./steer.ts";

const REPLY_TASK =
  "Answer the members whose points you can correct, dispute or build on, still under this hat. Never repeat yourself. Sending no message is fine.";

/** What one phase hands to the next. */
type Carried = { seats: Seat[]; letters: Letter[]; synopsis: string; unnamedSynopsis: string; question: string };

function roundOf(hat: Hat, before: Phase[]): string {
  const wasWorn = before.some(({ round }) => round === hatName(hat));
  return wasWorn ? `${hatName(hat)}, second pass` : hatName(hat);
}

/** A phased lens starts each phase afresh from the synopsis. A team member keeps its conversation. */
function wearHat(read: ChangeRead, agenda: Agenda, hat: Hat, before: Phase[], carried: Carried): Promise<Heard[]> {
  const { seats, letters, synopsis, question } = carried;
  const round = roundOf(hat, before);
  const isTeam = agenda.mode === "team";
  const isFirst = before.length === 0;
  // The chair can skip any phase but the first, so a change is searched for defects there, whatever its hat.
  const seeksDefects = agenda.isChange && (isFirst || hat === "black");
  const task = paragraphs(
    tagged("question", question),
    hatTask(hat, agenda, seeksDefects),
    question && "Answer the chair's <question> too.",
    !isFirst && "Add only what is new.",
  );
  return hear(seeksDefects ? read.room : read.aside, round, seats, agenda, {
    round,
    prompt: ({ name }) => paragraphs(isTeam ? delivered(letters, name) : tagged("synopsis", synopsis), task),
    continues: isTeam,
    optional: !isFirst,
  });
}

/** Members of a team answer their peers. One who missed this phase keeps its seat for the next. */
async function answerPeers(
  room: Meeting,
  { lenses, graceMs }: Agenda,
  { round, heard }: Pick<Phase, "round" | "heard">,
  seats: Seat[],
): Promise<Pick<Carried, "seats" | "letters">> {
  const groupOf = (seat: Seat): number => lenses.find(({ name }) => name === seat.name)?.group ?? 0;
  const present = heard.map(({ seat, text }) => ({ seat, said: text, group: groupOf(seat) }));
  const terms = { round: `${round}, messages`, task: REPLY_TASK, graceMs };
  const talk = await exchange(room, `${round}/messages`, present, terms);
  return { ...talk, seats: seats.map((seat) => talk.seats.find(({ name }) => name === seat.name) ?? seat) };
}

/** One hat at a time. After each, the chair sums up and may change the agenda. */
export async function meetInPhases(read: ChangeRead, members: Seat[], agenda: Agenda): Promise<Course> {
  const { aside } = read;
  const phases: Phase[] = [];
  const changes: string[] = [];
  let ahead: Ahead = { hats: agenda.hats, hasAddedGreen: false };
  let carried: Carried = { seats: members, letters: [], synopsis: "", unnamedSynopsis: "", question: "" };

  while (ahead.hats[0]) {
    const hat = ahead.hats[0];
    ahead = { ...ahead, hats: ahead.hats.slice(1) };
    const round = roundOf(hat, phases);
    const heard = await wearHat(read, agenda, hat, phases, carried);
    if (heard.length === 0) continue;

    const talk = agenda.mode === "team" ? await answerPeers(aside, agenda, { round, heard }, carried.seats) : carried;
    const phase = { round, heard, letters: talk.letters };
    const steered = await askChairToSteer(aside, members, phase, ahead, carried.unnamedSynopsis);
    phases.push({ ...phase, summary: steered?.summary ?? "" });
    carried = { ...carried, ...talk, question: "" };
    if (!steered) continue;

    const { summary, synopsis, unnamedSynopsis, question } = steered;
    aside.progress(round, labelled(round, summary));
    carried = { ...carried, synopsis, unnamedSynopsis, question };
    const revision = revised(ahead, steered);
    ahead = revision.ahead;
    if (revision.note) changes.push(revision.note);
  }
  return { phases, changes };
}
