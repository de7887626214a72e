import { onTestFinished } from "vitest";
import { makeCheckout } from "../support/checkout.ts";
import { runCli } from "../support/processes.ts";
import { BEFORE, finding } from "../support/shop.ts";
import { keepsAll, reviewerFinds, useWorlds } from "../support/world.ts";

/** Gives a test file its way to a checkout of the shop, where the built CLI finds one blocker in the usual change. */
export function useCheckouts() {
  const start = useWorlds();
  return async (files = {}) => {
    const world = await start({ answers: { submit_review: reviewerFinds(finding()), submit_synthesis: keepsAll } });
    const checkout = makeCheckout({ ...BEFORE, ...files });
    onTestFinished(checkout.remove);
    return {
      ...world,
      ...checkout,
      council: (args = [], options = {}) => runCli(world, args, { cwd: checkout.cwd, ...options }),
    };
  };
}
