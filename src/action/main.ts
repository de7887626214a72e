import { setFailed } from "@actions/core";
import { messageOf } from "../common/failure.ts";
import { action } from "./action.ts";

action().catch((error) => setFailed(messageOf(error)));
