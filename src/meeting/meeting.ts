import { digest } from "../common/digest.ts";
import { Failure } from "../common/failure.ts";
import { groupBy, sum } from "../common/lists.ts";
import { tokensIn } from "../common/tokens.ts";
import { centsFor } from "../model/catalog.ts";
import type { Problem } from "../model/model.ts";
import type { Block } from "../report/blocks.ts";
import type { Minutes } from "../report/report.ts";
import { type Attendance, attendanceOf, seatsIn } from "./attendance.ts";
import { stepsOf } from "./journal.ts";
import { ModelCaller } from "./model-caller.ts";
import { modelOf } from "./request.ts";
import { holdRound } from "./round.ts";
import type { Ask, Meeting, Room, Seat, Setup, Voice } from "./types.ts";

const LIKELY_OUTPUT_TOKENS = 2000;

/** Of each model's seats, one writes the text to the cache and the others read it. */
function estimateCents(setup: Setup, seats: Seat[], text: string): number {
  const tokens = tokensIn(text);
  const byModel = groupBy(seats, (seat) => modelOf(setup, seat));
  const costs = [...byModel].map(([{ price }, peers]) => {
    const writer = centsFor(price, { cacheWrite: tokens, output: LIKELY_OUTPUT_TOKENS });
    const reader = centsFor(price, { cacheRead: tokens, output: LIKELY_OUTPUT_TOKENS });
    return writer + (peers.length - 1) * reader;
  });
  return sum(costs);
}

function nobodyAnswered(round: string, problem: Problem | undefined): Failure {
  return problem
    ? new Failure(`Nobody answered in ${round}: ${problem.why}.`, problem.fix)
    : new Failure("Nobody was asked.");
}

export function openMeeting(setup: Setup): { meeting: Meeting; minutes(): Minutes } {
  const step = stepsOf(setup.journal);
  const caller = new ModelCaller(setup);
  const attendances: Attendance[] = [];
  const readings: Minutes["readings"] = [];
  const status = new Map<string, Block[]>();
  /** Refused credentials end the run, even from a round that it could do without. */
  let denial: Failure | undefined;
  let hasHeldRound = false;

  function progress(key: string, ...blocks: Block[]): void {
    // The current round's count stays last.
    if (key === "now") status.delete(key);
    status.set(key, blocks);
    setup.onProgress([...status.values()].flat(), caller.budget.spent);
  }

  async function fanOut<T>(key: string, room: Room, seats: Seat[], ask: Ask<T>): Promise<Voice<T>[]> {
    if (!room.tools.includes(ask.shape)) throw new Error(`${ask.shape.name} is not declared in this room.`);
    if (denial) throw denial;
    const round = { key, room, ask, attendances: seats.map(attendanceOf) };
    attendances.push(...round.attendances);
    // Rounds that start the run together, as the parts of a large change do, need not look for a cancel.
    if (hasHeldRound) await setup.checkpoint();
    setup.signal.throwIfAborted();

    const results = await holdRound(round, { setup, caller, onProgress: (block) => progress("now", block) });
    hasHeldRound = true;
    const voices = results.filter((result) => "answer" in result);
    const problems = results.filter((result): result is Problem => !("answer" in result));
    if (room.part !== undefined && !seats.some(({ presides }) => presides))
      readings.push({ part: room.part, asked: seats.length, heard: voices.length });

    setup.signal.throwIfAborted();
    const denied = problems.find(({ kind }) => kind === "denied");
    if (denied) {
      denial = new Failure(`Council could not go on: ${denied.why}.`, denied.fix);
      throw denial;
    }
    if (voices.length === 0 && !ask.optional) throw nobodyAnswered(ask.round, problems.at(-1));
    return voices;
  }

  function skipped(name: string): string[] {
    const gaps = attendances.flatMap((attendance) => attendance.gaps);
    return gaps.filter(({ kind, seat }) => kind === "tool" && seat === name).map(({ why }) => why);
  }

  const scope = (path: string, room: Room): Meeting => ({
    step: (key, work) => step(path + key, work),
    within: (key, other = room) => scope(`${path}${key}/`, other),
    ask: async (key, seat, ask) => (await fanOut(path + key, room, [seat], { optional: true, ...ask }))[0],
    fanOut: (key, seats, ask) => fanOut(path + key, room, seats, ask),
    shuffle: (key, items) =>
      items
        .map((item, index) => ({ item, rank: digest(setup.run, path + key, index) }))
        .sort((a, b) => (a.rank < b.rank ? -1 : 1))
        .map(({ item }) => item),
    estimate: (seats, text) => estimateCents(setup, seats, text),
    spare: (key) => step(path + key, () => caller.budget.left - caller.chairRoom),
    skipped,
    progress,
  });

  const minutes = (): Minutes => ({
    seats: seatsIn(attendances, setup),
    said: attendances.flatMap(({ said }) => said),
    gaps: attendances.flatMap(({ gaps }) => gaps),
    readings,
    cents: caller.budget.spent,
    calls: caller.count,
  });

  return { meeting: scope("", { context: [], tools: [] }), minutes };
}
