import { readFileSync } from "node:fs";
import { parse } from "yaml";

/** Two folders up, both from this file and from the bundle. */
const MANIFEST = new URL("../../app.yml", import.meta.url);

/** GitHub's form takes the manifest as a query, so registering needs no server and no relay. */
export function howToRegister(host = "github.com"): string {
  const { default_events, default_permissions, ...about } = parse(readFileSync(MANIFEST, "utf8"));
  const query = new URLSearchParams({ ...about, ...default_permissions, webhook_active: "true" });
  for (const event of default_events) query.append("events[]", event);
  return [
    "To register the App:",
    `1. Open https://${host}/settings/apps/new?${query}`,
    "2. Give it a name, a long random webhook secret, and the webhook URL https://YOUR-HOST/api/github/webhooks.",
    "3. Create it, generate a private key, and install it on your repositories.",
    "4. Set APP_ID, PRIVATE_KEY_PATH, WEBHOOK_SECRET and ANTHROPIC_API_KEY, in the environment or in .env.",
  ].join("\n");
}
