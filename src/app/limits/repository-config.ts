import { Failure } from "../../common/failure.ts";
import type { Config } from "../../config/schema.ts";
import { modelsIn } from "../../pipeline/seat-models.ts";
import type { AppSettings } from "../settings.ts";

/** A repository's config under the operator's limits. Its own prices would let it spend past any budget. */
export function withOperatorLimits(config: Config, settings: AppSettings): Config {
  const { allowedModels, COUNCIL_TIERS, COUNCIL_PRICES, COUNCIL_BUDGET_PER_RUN } = settings;
  const limited: Config = {
    ...config,
    models: { ...COUNCIL_TIERS, ...config.models },
    prices: COUNCIL_PRICES,
    budget: { ...config.budget, per_run: Math.min(config.budget.per_run, COUNCIL_BUDGET_PER_RUN) },
  };
  const refused = modelsIn(limited).find((id) => !allowedModels.includes(id));
  if (refused) {
    throw new Failure(
      `Whoever runs this App does not allow the model \`${refused}\`.`,
      `Under \`models\` and \`personas\` in \`.github/council.yml\`, name only ${allowedModels.join(", ")}.`,
    );
  }
  return limited;
}
