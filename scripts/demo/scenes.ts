import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { PATIENT } from "../stage.ts";

const SHOP = {
  "src/charge.ts": `import { gateway } from "./gateway.ts";
import type { Order } from "./orders.ts";

export async function charge(order: Order): Promise<string> {
  const key = crypto.randomUUID();
  const receipt = await gateway.charge(order.cents, order.card, key);
  return receipt.id;
}
`,
  "src/gateway.ts": `export class Timeout extends Error {}

export const gateway = {
  /** The provider charges once for each idempotency key. */
  async charge(cents: number, card: string, key: string): Promise<{ id: string }> {
    const response = await fetch(process.env.GATEWAY_URL + "/charges", {
      method: "POST",
      headers: { "Idempotency-Key": key },
      body: JSON.stringify({ cents, card }),
      signal: AbortSignal.timeout(2000),
    }).catch(() => Promise.reject(new Timeout()));
    if (!response.ok) throw new Error("declined");
    return response.json();
  },
};
`,
  "src/orders.ts": `import { charge } from "./charge.ts";
import { db, queue } from "./services.ts";

export type Order = { id: string; cents: number; card: string };

queue.work("pay", { retryLimit: 0 }, async (order: Order) => {
  await db.markPaid(order.id, await charge(order));
});
`,
};

const RETRY = {
  "src/charge.ts": `import { gateway, Timeout } from "./gateway.ts";
import type { Order } from "./orders.ts";

const ATTEMPTS = 3;

export async function charge(order: Order): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    try {
      const key = crypto.randomUUID();
      const receipt = await gateway.charge(order.cents, order.card, key);
      return receipt.id;
    } catch (error) {
      if (!(error instanceof Timeout) || attempt === ATTEMPTS) throw error;
    }
  }
}
`,
};

/** The questions are real ones about Council, so the seats get its source to read. Replayed answers cite it as it was then. */
function ownRepository(gh) {
  const root = fileURLToPath(new URL("../..", import.meta.url));
  const paths = readdirSync(join(root, "src"), { recursive: true }).filter((path) => path.endsWith(".ts"));
  const files = paths.map((path) => [
    `src/${path.replaceAll("\\", "/")}`,
    readFileSync(join(root, "src", path), "utf8"),
  ]);
  return gh.repo("example/council", { ...Object.fromEntries(files), ...PATIENT });
}

/** Each scene opens a thread, and lists what is commented on it. */
export const SCENES = {
  review: (gh) => ({
    thread: gh.repo("example/shop", { ...SHOP, ...PATIENT }).pull({
      title: "Retry a charge when the gateway times out",
      body: "About 1 order in 200 is lost to a gateway timeout. This tries three times.",
      files: RETRY,
    }),
    commands: ["/council"],
  }),
  huddle: (gh) => ({
    thread: ownRepository(gh).issue({
      title: "Should a killed run count at its full cap against the daily budget?",
      body: "When an Action's runner dies, the run cannot record what it spent. `centsToday` in `src/run/history.ts` then counts it at its cap: $5 of the $20 that a thread has each day. A typical review costs a few cents, so four dead runners lock a pull request out for a day. We could count the last figure that the run wrote to the status comment instead, or that figure plus a margin.",
    }),
    commands: ["/huddle"],
  }),
  decision: (gh) => ({
    thread: ownRepository(gh).issue({
      title: "After a force-push: a full review, or only the edits that changed?",
      body: "`sceneOf` in `src/run/scene.ts` starts over when the reviewed commit is no longer an ancestor of the head. Teams that rebase or amend on every push pay for a full review each time, and use up their five automatic reviews. The fingerprints in `src/packet/progress.ts` do not depend on history, so they could tell what is new after a rebase too.",
    }),
    commands: [
      "/council --debate",
      "/council --decided Keep the full review for now. A rebase can change the code around an edit, and we have no figures yet on what rebasing teams spend.",
    ],
  }),
};
