import { messageOf } from "../common/failure.ts";
import { handleEvent, setOutputs } from "./action.ts";
import { log } from "./log.ts";

try {
  setOutputs(await handleEvent());
} catch (error) {
  log.stack(error);
  setOutputs({ end: "failed", notice: messageOf(error) });
}
