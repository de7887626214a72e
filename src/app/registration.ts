import { readFileSync } from "node:fs";
import { parse } from "yaml";

/** Two folders up, both from this file and from the bundle. */
const MANIFEST = new URL("../../app.yml", import.meta.url);

/** The site whose API this is: `api.github.com` and `api.NAME.ghe.com` lose their `api.`, and a server its `/api/v3`. */
function siteOf(apiUrl: string): string {
  const { protocol, host, pathname } = new URL(apiUrl);
  return `${protocol}//${pathname === "/" ? host.replace(/^api\./, "") : host}`;
}

function manifestQuery(): URLSearchParams {
  const { default_events, default_permissions, url, ...about } = parse(readFileSync(MANIFEST, "utf8"));
  const query = new URLSearchParams({ ...about, ...default_permissions, webhook_active: "true" });
  // Before a release has filled in its repository, the manifest's homepage is a placeholder.
  if (!url.includes("<")) query.set("url", url);
  for (const event of default_events) query.append("events[]", event);
  return query;
}

/** GitHub's form takes the manifest as a query, so registering needs no server and no relay. */
export function howToRegister(apiUrl: string, organization: string | undefined): string {
  const owner = organization ? `/organizations/${encodeURIComponent(organization)}` : "";
  return [
    organization
      ? `To register the App for ${organization}:`
      : "To register the App (for an organisation, set GH_ORG first):",
    `1. Open ${siteOf(apiUrl)}${owner}/settings/apps/new?${manifestQuery()}`,
    "2. Give it a name, a homepage, a long random webhook secret, and the webhook URL https://YOUR-HOST/api/github/webhooks.",
    "3. Create it, generate a private key, and install it on your repositories.",
    "4. Set APP_ID, PRIVATE_KEY_PATH, WEBHOOK_SECRET and ANTHROPIC_API_KEY or another provider's variables, in the environment or in .env.",
  ].join("\n");
}
