import { Interrupted } from "../common/failure.ts";

/** The finished steps of one request. A run that is given them again goes on where it stopped. */
export interface Journal {
  readonly entries: ReadonlyMap<string, unknown>;
  /** Stores plain JSON durably, and adds it to `entries`. */
  write(key: string, value: unknown): Promise<void>;
}

export type Step = <T>(key: string, work: () => T | Promise<T>) => Promise<T>;

export function memoryJournal(entries = new Map<string, unknown>()): Journal {
  return { entries, write: async (key, value) => void entries.set(key, value) };
}

/** The part of a journal under one name. */
export function within(journal: Journal, name: string): Journal {
  const prefix = `${name}/`;
  const own = [...journal.entries].filter(([key]) => key.startsWith(prefix));
  const entries = new Map(own.map(([key, value]) => [key.slice(prefix.length), value]));
  return {
    entries,
    async write(key, value) {
      await journal.write(prefix + key, value);
      entries.set(key, value);
    },
  };
}

export function stepsOf(journal: Journal): Step {
  return async <T>(key: string, work: () => T | Promise<T>): Promise<T> => {
    if (journal.entries.has(key)) return (journal.entries.get(key) ?? undefined) as T;
    const value = await work();
    await journal.write(key, value ?? null).catch((cause) => {
      throw new Interrupted("The journal could not be written.", { cause });
    });
    return value;
  };
}
