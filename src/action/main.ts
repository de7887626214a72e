import { messageOf } from "../common/failure.ts";
import { conclude, handleEvent } from "./action.ts";
import { log } from "./log.ts";

try {
  conclude(await handleEvent());
} catch (error) {
  log.stack(error);
  conclude({ end: "failed", notice: messageOf(error) });
}
