#!/usr/bin/env node
import { dispatch } from "./dispatch.ts";

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  process.exitCode = await dispatch(process.argv.slice(2));
} catch (error) {
  const { logFailure } = await import("./output.ts");
  logFailure(error);
  process.exitCode = 1;
}
