import { setMaxListeners } from "node:events";
import pLimit from "p-limit";
import { awaitAll } from "../common/await-all.ts";
import type { Problem } from "../model/model.ts";
import { type Block, md } from "../report/blocks.ts";
import type { Attendance } from "./attendance.ts";
import { stepsOf } from "./journal.ts";
import type { ModelCaller } from "./model-caller.ts";
import { modelOf } from "./request.ts";
import { askUntilAnswered, type Channel } from "./tool-loop.ts";
import type { Ask, Room, Setup, Voice } from "./types.ts";

const MIN_SEATS_FOR_GRACE = 3;

type Round<T> = { key: string; room: Room; ask: Ask<T>; attendances: Attendance[] };
type Host = { setup: Setup; caller: ModelCaller; onProgress(block: Block): void };

function noteAnswer<T>(attendance: Attendance, { round, shape, tag }: Ask<T>, answer: T): void {
  attendance.heard = true;
  const words = shape.words?.(answer);
  if (!words) return;
  const part = tag?.(attendance.seat);
  const tags = part ? [...words.tags, part] : words.tags;
  attendance.said.push({ round, seat: attendance.seat.name, ...words, tags });
}

/** Asks each seat, and gives its voice or its problem, in seat order. */
export async function holdRound<T>(round: Round<T>, host: Host): Promise<(Voice<T> | Problem)[]> {
  const { key, room, ask, attendances } = round;
  const { setup, caller } = host;
  const models = attendances.map(({ seat }) => modelOf(setup, seat).id);
  const ending = new AbortController();
  let done = 0;
  let heldMs = 0;
  let grace: NodeJS.Timeout | undefined;

  function channelOf({ seat, gaps }: Attendance): Channel {
    const { id, context } = modelOf(setup, seat);
    return {
      key: `${key}/${seat.name}`,
      room,
      context,
      step: stepsOf(setup.journal),
      onSkipped: (why) => gaps.push({ kind: "tool", seat: seat.name, round: ask.round, why }),
      turn: (key, messages) =>
        caller.turn({
          key,
          seat,
          room,
          messages,
          cacheConversation: !!ask.continues || messages.length > 1,
          closing: !!ask.closing,
          peers: models.filter((other) => other === id).length,
          signal: ending.signal,
          maxHoldMs: ask.graceMs,
          onHeld(ms) {
            heldMs = Math.max(heldMs, ms);
          },
        }),
    };
  }

  function endAfter(ms: number, graceMs: number): void {
    grace = setTimeout(() => {
      // A seat that waits for a rate limit has not stalled.
      if (caller.isSlowed) endAfter(graceMs, graceMs);
      else ending.abort(new Error("no answer within the grace period"));
    }, ms);
  }

  const showProgress = (): void => host.onProgress(md`${ask.round}: ${done} of ${attendances.length} done`);

  async function hear(attendance: Attendance): Promise<Voice<T> | Problem> {
    const { seat } = attendance;
    const result = await askUntilAnswered(seat, ask, channelOf(attendance));
    done++;
    showProgress();
    const isOneLeft = attendances.length >= MIN_SEATS_FOR_GRACE && done === attendances.length - 1;
    // Time that the others already spent waiting for a stalled cache writer comes off its grace.
    if (isOneLeft && ask.graceMs !== undefined) endAfter(Math.max(0, ask.graceMs - heldMs), ask.graceMs);

    if ("answer" in result) {
      noteAnswer(attendance, ask, result.answer);
      if (ask.shape.words) caller.heard(result.answer);
    } else if (!setup.signal.aborted) {
      attendance.gaps.push({ kind: "dropped", seat: seat.name, round: ask.round, why: result.why });
    }
    return result;
  }

  const stop = (): void => ending.abort(setup.signal.reason);
  setMaxListeners(0, ending.signal, setup.signal);
  setup.signal.addEventListener("abort", stop);
  showProgress();
  try {
    const limit = pLimit(ask.atOnce ?? Number.POSITIVE_INFINITY);
    return await awaitAll(attendances.map((attendance) => limit(hear, attendance)));
  } finally {
    clearTimeout(grace);
    setup.signal.removeEventListener("abort", stop);
  }
}
