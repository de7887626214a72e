import { setMaxListeners } from "node:events";
import pLimit from "p-limit";
import { awaitAll } from "../common/await-all.ts";
import { digest } from "../common/digest.ts";
import { Failure } from "../common/failure.ts";
import { groupBy, sum } from "../common/lists.ts";
import { centsFor, tokensIn } from "../model/catalog.ts";
import { familyOf } from "../model/family.ts";
import { type Block, md } from "../report/blocks.ts";
import type { Minutes } from "../report/report.ts";
import { stepsOf } from "./journal.ts";
import { Calls, modelOf } from "./model-caller.ts";
import { converse } from "./tool-loop.ts";
import type { Ask, Meeting, Room, Seat, Setup, Voice } from "./types.ts";

const LIKELY_OUTPUT_TOKENS = 2000;

/** One seat's part in one round. It is filed when the seat is asked, so that the minutes keep seat order. */
type Entry = { seat: Seat; heard: boolean; said: Minutes["said"]; gaps: Minutes["gaps"] };

export function openMeeting(setup: Setup): { meeting: Meeting; minutes(): Minutes } {
  const step = stepsOf(setup.journal);
  const calls = new Calls(setup);
  const entries: Entry[] = [];
  const readings: Minutes["readings"] = [];
  const status = new Map<string, Block[]>();

  function progress(key: string, ...blocks: Block[]): void {
    if (key === "now") status.delete(key);
    status.set(key, blocks);
    setup.onProgress([...status.values()].flat(), calls.budget.spent);
  }

  async function fanOut<T>(key: string, room: Room, seats: Seat[], ask: Ask<T>): Promise<Voice<T>[]> {
    if (!room.tools.includes(ask.shape)) throw new Error(`${ask.shape.name} is not declared in this room.`);
    const own = seats.map((seat): Entry => ({ seat, heard: false, said: [], gaps: [] }));
    const first = entries.length === 0;
    entries.push(...own);
    if (!first) await setup.checkpoint();
    setup.signal.throwIfAborted();

    const phase = new AbortController();
    const stop = (): void => phase.abort(setup.signal.reason);
    setMaxListeners(0, phase.signal, setup.signal);
    setup.signal.addEventListener("abort", stop);
    const { round, graceMs } = ask;
    let done = 0;
    let heldMs = 0;
    let grace: NodeJS.Timeout | undefined;
    let cause = new Failure("Nobody was asked.");

    async function hear(entry: Entry): Promise<Voice<T>[]> {
      const { seat } = entry;
      const result = await converse(seat, ask, {
        key: `${key}/${seat.name}`,
        room,
        step,
        onSkipped: (why) => entry.gaps.push({ kind: "tool", seat: seat.name, round, why }),
        turn: (key, messages) =>
          calls.turn({
            key,
            room,
            messages,
            seat,
            cacheConversation: !!ask.continues || messages.length > 1,
            closing: !!ask.closing,
            peers: seats.filter((peer) => modelOf(setup, peer).id === modelOf(setup, seat).id).length,
            signal: phase.signal,
            maxHoldMs: graceMs,
            onHeld: (ms) => (heldMs = Math.max(heldMs, ms)),
          }),
      });
      // Time that the others already spent waiting for a stalled cache writer comes off its grace.
      if (++done === seats.length - 1 && seats.length >= 3 && graceMs !== undefined) {
        grace = setTimeout(
          () => phase.abort(new Error("no answer within the grace period")),
          Math.max(0, graceMs - heldMs),
        );
      }
      progress("now", md`${round}: ${done} of ${seats.length} done`);
      if ("why" in result) {
        if (!setup.signal.aborted) entry.gaps.push({ kind: "dropped", seat: seat.name, round, why: result.why });
        cause = new Failure(`Nobody answered in ${round}: ${result.why}.`, result.fix);
        return [];
      }
      entry.heard = true;
      if (ask.shape.words) {
        const words = ask.shape.words(result.answer);
        const tag = ask.tag?.(seat);
        entry.said.push({ round, seat: seat.name, ...words, ...(tag && { tags: [...words.tags, tag] }) });
        calls.heard(result.answer);
      }
      return [result];
    }

    progress("now", md`${round}: 0 of ${seats.length} done`);
    const limit = pLimit(ask.atOnce ?? Number.POSITIVE_INFINITY);
    const heard = await awaitAll(own.map((entry) => limit(hear, entry))).finally(() => {
      clearTimeout(grace);
      setup.signal.removeEventListener("abort", stop);
    });
    const voices = heard.flat();
    if (room.part !== undefined && !seats.some(({ presides }) => presides))
      readings.push({ part: room.part, asked: seats.length, heard: voices.length });
    setup.signal.throwIfAborted();
    if (voices.length === 0 && !ask.optional) throw cause;
    return voices;
  }

  function estimate(seats: Seat[], text: string): number {
    const tokens = tokensIn(text);
    const costs = [...groupBy(seats, (seat) => modelOf(setup, seat))].map(([{ price }, { length }]) => {
      const cost = (usage: object): number => centsFor(price, { ...usage, output: LIKELY_OUTPUT_TOKENS });
      return cost({ cacheWrite: tokens }) + (length - 1) * cost({ cacheRead: tokens });
    });
    return sum(costs);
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
    estimate,
    spare: (key) => step(path + key, () => calls.budget.left - calls.chairRoom),
    skipped: (name) =>
      entries
        .flatMap(({ gaps }) => gaps)
        .flatMap(({ kind, seat, why }) => (kind === "tool" && seat === name ? why : [])),
    progress,
  });

  const minutes = (): Minutes => ({
    seats: [...groupBy(entries, ({ seat }) => seat.name)].map(([name, rounds]) => {
      const { seat } = rounds[0] as Entry;
      const { id } = modelOf(setup, seat);
      return { name, model: id, family: familyOf(id), votes: !seat.presides, heard: rounds.some(({ heard }) => heard) };
    }),
    said: entries.flatMap(({ said }) => said),
    gaps: entries.flatMap(({ gaps }) => gaps),
    readings,
    cents: calls.budget.spent,
    calls: calls.count,
  });

  return { meeting: scope("", { context: [], tools: [] }), minutes };
}
