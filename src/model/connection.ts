import type { Meter } from "./meter.ts";
import type { Completion, ModelRequest } from "./model.ts";

/** A request whose `model` is the name that the provider knows, without our prefix. */
export type ProviderRequest = ModelRequest & { strict: boolean };

/** What each provider gives. It throws its SDK's errors, and never retries. */
export type Connection = {
  send(request: ProviderRequest, meter: Meter, signal: AbortSignal): Promise<Omit<Completion, "strict">>;
  /** Asks, at no cost, whether these credentials can use a model. The clouds have no way to ask. */
  lookUp?(model: string, signal: AbortSignal): Promise<unknown>;
  /** What the list price of a model is multiplied by here. */
  markupOf?(model: string): number;
};
