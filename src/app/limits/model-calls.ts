import { setMaxListeners } from "node:events";
import pLimit from "p-limit";
import type { Config } from "../../config/schema.ts";
import { centsFor, DEFAULT_MODELS, type Price } from "../../model/catalog.ts";
import type { Model } from "../../model/model.ts";
import { priceOf } from "../../pipeline/seat-models.ts";

/** At most `calls` at once. A call's deadline starts when its turn comes. */
export function limitConcurrency(model: Model, calls: number): Model {
  const limit = pLimit(calls);
  return (request, options) =>
    new Promise((resolve) => {
      const { signal } = options;
      let reply: ReturnType<Model> | undefined;
      const call = (): ReturnType<Model> => {
        signal.removeEventListener("abort", call);
        reply ??= model(request, options);
        resolve(reply);
        return reply;
      };
      // An aborted call answers without a request, so it need not wait.
      if (signal.aborted) {
        void call();
        return;
      }
      setMaxListeners(0, signal);
      signal.addEventListener("abort", call);
      void limit(call);
    });
}

/** Reports each call's cost before its reply is used. The journal would miss the calls that a shutdown cuts off. */
export function meterCost(model: Model, prices: Config["prices"], onCost: (cents: number) => Promise<void>): Model {
  return async (request, options) => {
    const reply = await model(request, options);
    // A resumed run may use a model whose price the operator has since removed.
    const price = priceOf({ prices }, request.model) ?? priceOf({ prices }, DEFAULT_MODELS.heavy);
    const cents = centsFor(price as Price, reply.usage);
    if (cents > 0) await onCost(cents);
    return reply;
  };
}
