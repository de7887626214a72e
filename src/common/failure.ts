/** A problem that a person can act on. Both sentences are shown to them. */
export class Failure extends Error {
  readonly fix: string;

  constructor(cause: string, fix = "") {
    super(cause);
    this.fix = fix;
  }
}

/** A person stopped the run. */
export class Cancelled extends Failure {}

/** The run must stop without a word, because it will be resumed from its journal. */
export class Interrupted extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function explain(error: unknown): { cause: string; fix: string } {
  const fix = error instanceof Failure ? error.fix : "Try again. If it happens again, report it with this message.";
  return { cause: messageOf(error), fix };
}

/**
 * Where an unexpected error came from, for a log. Only the frames are given, since a message can quote code or a
 * secret. An expected failure has none.
 */
export function stackOf(error: unknown): string | undefined {
  if (!(error instanceof Error) || error instanceof Failure || error instanceof Interrupted) return undefined;
  const { name, message, stack = "" } = error;
  const afterMessage = stack.slice(stack.indexOf(message) + message.length);
  const frames = afterMessage.split("\n").filter((line) => /^\s+at /.test(line));
  return [name, ...frames].join("\n");
}
