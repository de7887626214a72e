#!/usr/bin/env node
import { explain } from "../common/failure.ts";

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

const args = process.argv.slice(2);

/** Each is loaded only when it is asked for, and gives the exit code. */
const COMMANDS: Record<string, () => Promise<number | undefined>> = {
  async help() {
    console.log((await import("./usage.ts")).usage());
    return 0;
  },
  init: async () => (await import("./init.ts")).init(),
  doctor: async () => (await import("./doctor.ts")).doctor(),
  serve: async () => (await import("../app/serve.ts")).serve(),
};

const word = args.some((arg) => arg === "--help" || arg === "-h")
  ? "help"
  : args.length === 1
    ? (args[0] as string)
    : "";
try {
  process.exitCode = await (Object.hasOwn(COMMANDS, word)
    ? COMMANDS[word]?.()
    : (await import("./review.ts")).review(args));
} catch (error) {
  const { cause, fix } = explain(error);
  const [{ masked }, { printable }] = await Promise.all([import("../common/secrets.ts"), import("../report/inert.ts")]);
  console.error(printable(masked(`council: ${cause} ${fix}`.trim())));
  process.exitCode = 1;
}
