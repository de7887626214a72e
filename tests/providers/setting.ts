import { connectModels } from "../../src/model/connect.ts";
import { envFor } from "../stand-ins/model/credentials.ts";
import { useWorlds } from "../support/world.ts";
import { PRICES, SEATS } from "./configs.ts";

const allTiers = (id) => `models: { fast: "${id}", deep: "${id}", heavy: "${id}" }\n`;

/** The model that stands for each provider. */
export const MODELS = {
  anthropic: "claude-sonnet-5-6",
  bedrock: "claude-sonnet-5-6",
  vertex: "claude-sonnet-5-6",
  foundry: "claude-sonnet-5-6",
  openai: "openai/gpt-5.6",
  compatible: "compatible/qwen/qwen3-coder",
};

/** The variables of an operator who has only this provider's way to Claude, or no Claude at all. */
export function envOf({ url }, provider) {
  const hasClaude = MODELS[provider].startsWith("claude-");
  return hasClaude ? envFor(url, provider) : { ...envFor(url), ANTHROPIC_API_KEY: "" };
}

/** Like `useWorlds`, with every seat on one provider. */
export function useProviders() {
  const startWorld = useWorlds();
  return async (provider, { config = "", model = MODELS[provider], env = {}, ...options } = {}) => {
    const world = await startWorld({ ...options, config: allTiers(model) + PRICES + config });
    const deliver = (event, services = {}) =>
      world.deliver(event, { model: connectModels({ ...envOf(world.model, provider), ...env }), ...services });
    async function review(command = SEATS, pull = world.pull()) {
      const result = await deliver(pull.comment(command));
      const dropped = result.report.minutes.gaps.filter(({ kind }) => kind === "dropped");
      return { ...result, pull, dropped: Object.fromEntries(dropped.map(({ seat, why }) => [seat, why])) };
    }
    const callsOf = (seat) => world.model.calls.filter((call) => call.seat === seat);
    return { ...world, deliver, review, callsOf };
  };
}

export const billed = ({ calls }) => calls.reduce((total, { cents }) => total + cents, 0);

/** A script that gives these replies in turn, and then the ordinary answer. */
export function inTurn(...replies) {
  return () => replies.shift();
}
