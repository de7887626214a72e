/** An error that GitHub itself would answer with. */
export class Refusal extends Error {
  status: number;
  headers: Record<string, string>;
  errors?: unknown[];

  constructor(status: number, message: string, { headers = {}, errors = undefined } = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
    this.errors = errors;
  }
}

/** A refusal that shows a bug in the client, or a gap in this stand-in. */
export class Violation extends Refusal {}

export const unprocessable = (reason: string) => new Refusal(422, "Unprocessable Entity", { errors: [reason] });

export function found<T>(value: T, message = "Not Found") {
  if (!value) throw new Refusal(404, message);
  return value;
}
