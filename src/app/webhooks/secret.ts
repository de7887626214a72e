import { createHmac } from "node:crypto";
import type { Probot } from "probot";
import { Failure } from "../../common/failure.ts";

/** Probot falls back to the secret "development", and does not say which it has. So it is asked to check a signature. */
export async function refuseDefaultSecret(probot: Probot): Promise<void> {
  const signature = `sha256=${createHmac("sha256", "development").update("{}").digest("hex")}`;
  if (await probot.webhooks.verify("{}", signature)) {
    throw new Failure(
      "The webhook secret is Probot's default, which everyone knows.",
      "Set WEBHOOK_SECRET to the long random one in the App's settings.",
    );
  }
}
