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

const shop = (gh) => gh.repo("example/shop", { ...SHOP, ...PATIENT });

/** Each scene opens a conversation, and lists what is commented on it. */
export const SCENES = {
  review: (gh) => ({
    conversation: shop(gh).pull({
      title: "Retry a charge when the gateway times out",
      body: "About 1 order in 200 is lost to a gateway timeout. This tries three times.",
      files: RETRY,
    }),
    commands: ["/council"],
  }),
  huddle: (gh) => ({
    conversation: shop(gh).issue({
      title: "Should we charge the card before we confirm an order?",
      body: "Today we confirm the order at once, and `src/orders.ts` charges from a queue. About 3 orders in 100 are then declined, and support has to write to each customer. Charging during checkout would end that, but the gateway takes up to 2 seconds and times out on 1 order in 200. We are four engineers, and the busiest month starts in six weeks.",
    }),
    commands: ["/huddle"],
  }),
  decision: (gh) => ({
    conversation: shop(gh).issue({
      title: "Retry a timed-out charge in `charge`, or let the queue redeliver it?",
      body: "About 1 order in 200 is lost to a gateway timeout. We could loop in `src/charge.ts`, or raise `retryLimit` in `src/orders.ts`. Most timeouts pass within seconds, but twice last year the gateway was down for an hour.",
    }),
    commands: [
      "/council --debate",
      "/council --decided Let the queue redeliver, with the order's id as the idempotency key. It outlasts an outage and a restart, and we keep one retry mechanism.",
    ],
  }),
};
