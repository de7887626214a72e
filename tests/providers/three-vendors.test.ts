import { chmodSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { parse } from "yaml";
import { ENTRA_TOKEN, envFor, KEYS } from "../stand-ins/model/credentials.ts";
import { startApp } from "../support/app.ts";
import { makeCheckout } from "../support/checkout.ts";
import { runAction, runCli } from "../support/processes.ts";
import { AFTER, BEFORE } from "../support/shop.ts";
import { answersOn, useWorlds } from "../support/world.ts";
import { PRICES, SEATS, THREE_VENDORS } from "./configs.ts";
import { billed } from "./setting.ts";

const start = useWorlds();
const cleanUps = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

const config = THREE_VENDORS + PRICES;
const INDEPENDENT = "Each voice is from another model family (Claude, GPT, Qwen).";

const providersOf = ({ calls }) => Object.fromEntries(calls.map(({ seat, provider }) => [seat, provider]));
const seated = (claude) => ({ Reviewer: claude, Skeptic: "openai", Operator: "compatible", Chair: claude });

function checkout(files) {
  const made = makeCheckout(files);
  cleanUps.push(made.remove);
  return made;
}

test("the Action seats three vendors, with Claude on Bedrock and no Anthropic key", async () => {
  const world = await start({ config });
  const pull = world.pull();
  const { COUNCIL_PROVIDER, OPENAI_API_KEY, ...variables } = envFor(world.model.url, "bedrock");
  const inputs = {
    INPUT_PROVIDER: COUNCIL_PROVIDER,
    "INPUT_OPENAI-API-KEY": OPENAI_API_KEY,
    "INPUT_ANTHROPIC-API-KEY": "",
  };
  const { code } = await runAction(world, pull.comment(SEATS), { env: { ...variables, ...inputs } });
  expect([code, providersOf(world.model)]).toEqual([0, seated("bedrock")]);
  expect(pull.reviews[0].body).toContain("Skeptic (openai/gpt-5.6)");
  expect(pull.reviews[0].body).toContain(INDEPENDENT);
});

test("the CLI seats three vendors, with Claude on Vertex", async () => {
  const world = await start();
  const { cwd, git, commit } = checkout({ ...BEFORE, ".github/council.yml": config });
  git("switch", "--create", "retry");
  commit(AFTER);
  const env = envFor(world.model.url, "vertex");
  const { code, stdout } = await runCli(world, SEATS.split(" ").slice(1), { cwd, env });
  expect([code, providersOf(world.model)]).toEqual([0, seated("vertex")]);
  expect(stdout.replace(/\s+/g, " ")).toContain(INDEPENDENT);
});

test("the App seats three vendors at its operator's prices, and refuses a persona's model that is not allowed", async () => {
  const world = await start({ config });
  const env = {
    ...envFor(world.model.url, "foundry"),
    COUNCIL_MODELS: "openai/gpt-5.6, compatible/qwen/qwen3-coder",
    COUNCIL_PRICES: JSON.stringify(parse(PRICES).prices),
  };
  const app = await startApp({ ...world, env });
  cleanUps.push(app.stop);
  const pull = world.pull();
  await app.deliver(pull.comment(SEATS));
  await app.idle();
  expect(providersOf(world.model)).toEqual(seated("foundry"));
  expect(pull.reviews[0].body).toContain(INDEPENDENT);
  expect(await app.metric("council_cost_dollars_total")).toBeCloseTo(billed(world.model) / 100, 6);

  world.model.calls.length = 0;
  world.repo.commit("main", {
    ".github/council.yml": `personas: { skeptic: { model: "compatible/llama3.3:70b" } }\n${PRICES}`,
  });
  await app.deliver(pull.comment(SEATS));
  await app.idle();
  expect(answersOn(pull).at(-1)).toContain("does not allow the model `compatible/llama3.3:70b`");
  expect(world.model.calls).toEqual([]);
  for (const key of Object.values(KEYS)) expect(app.logs.join("\n")).not.toContain(key);
});

test("in a workflow, Foundry takes its token from the Azure CLI that `azure/login` signed in", async () => {
  const world = await start();
  const { cwd: folder } = checkout({});
  const token = JSON.stringify({ accessToken: ENTRA_TOKEN, expires_on: Math.round(Date.now() / 1000) + 3600 });
  writeFileSync(join(folder, "az"), `#!/bin/sh\ncase "$*" in *https://ai.azure.com*) echo '${token}';; esac\n`);
  chmodSync(join(folder, "az"), 0o755);
  const env = {
    ...envFor(world.model.url, "foundry"),
    // With this set, only the CLI above is asked, and never Azure's default chain.
    GITHUB_ACTIONS: "true",
    // Should that ever break, this keeps the chain to the same CLI.
    AZURE_TOKEN_CREDENTIALS: "AzureCliCredential",
    ANTHROPIC_FOUNDRY_API_KEY: "",
    "INPUT_ANTHROPIC-API-KEY": "",
    PATH: folder + delimiter + process.env.PATH,
  };
  const { code } = await runAction(world, world.pull().comment(SEATS), { env });
  const signIns = new Set(world.model.calls.map(({ headers }) => headers.authorization));
  expect([code, signIns]).toEqual([0, new Set([`Bearer ${ENTRA_TOKEN}`])]);
});
