import * as core from "@actions/core";
import { masked } from "../common/secrets.ts";
import { sourceStackOf } from "../common/source-maps.ts";
import { inertLog } from "../report/inert.ts";

/** The runner reads the log for commands, and anyone who can read the repository reads it too. */
const loggable = (text: string): string => inertLog(masked(text));

export const log = {
  info: (text: string): void => core.info(loggable(text)),
  notice: (text: string): void => core.notice(loggable(text)),
  warning: (text: string): void => core.warning(loggable(text)),
  /** Also fails the job. */
  failure: (text: string): void => core.setFailed(loggable(text)),
  stack(error: unknown): void {
    const stack = sourceStackOf(error);
    if (stack) log.info(stack);
  },
};
