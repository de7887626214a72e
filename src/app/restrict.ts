import { Failure } from "../common/failure.ts";
import type { Config } from "../config/schema.ts";
import type { Settings } from "./settings.ts";

/** A repository's config under the operator's limits. Its own prices would let it spend past any budget. */
export function restrict(config: Config, settings: Settings): Config {
  const { allowedModels, COUNCIL_TIERS, COUNCIL_PRICES, COUNCIL_BUDGET_PER_RUN } = settings;
  const models = { ...COUNCIL_TIERS, ...config.models };
  for (const [tier, id] of Object.entries(models)) {
    if (allowedModels.includes(id)) continue;
    throw new Failure(
      `Whoever runs this App does not allow the model \`${id}\`.`,
      `Set \`models.${tier}\` in \`.github/council.yml\` to one of ${allowedModels.join(", ")}.`,
    );
  }
  const per_run = Math.min(config.budget.per_run, COUNCIL_BUDGET_PER_RUN);
  return { ...config, models, prices: COUNCIL_PRICES, budget: { ...config.budget, per_run } };
}
