import { Failure } from "../common/failure.ts";
import { connectModels, connectTo } from "./connect.ts";
import type { ModelRequest, Problem, ToolDeclaration } from "./model.ts";
import { problemOf } from "./problem.ts";
import { type Env, nameOf, providerOf } from "./settings.ts";

const LOOK_UP_MS = 15_000;
const LIVE_MS = 120_000;
/** Enough for a little thinking and one empty tool call. */
const LIVE_TOKENS = 400;

const EMPTY_OBJECT = { type: "object", properties: {}, required: [], additionalProperties: false } as const;
const PROBE: ToolDeclaration = { name: "submit_check", description: "Ends the check.", schema: EMPTY_OBJECT };

const failureOf = ({ why, fix }: Problem): Failure => new Failure(`${why}.`, fix);

async function lookUp(env: Env, id: string): Promise<string> {
  try {
    const connection = await connectTo(env, id);
    const provider = providerOf(env, id);
    if (!connection.lookUp) return `${id} is set up for ${provider}, but only \`--live\` can tell if it answers`;
    await connection.lookUp(nameOf(id), AbortSignal.timeout(LOOK_UP_MS));
    return provider === "compatible" ? `the server for ${id} answers` : `the key can use ${id}`;
  } catch (error) {
    throw failureOf(problemOf(error, env, id));
  }
}

async function tryLive(env: Env, id: string, tools: ToolDeclaration[]): Promise<string> {
  const request: ModelRequest = {
    model: id,
    system: "This is a check of the connection.",
    tools: [...tools, PROBE],
    messages: [{ role: "user", content: [{ type: "text", text: `Answer by calling ${PROBE.name}.` }] }],
    maxTokens: LIVE_TOKENS,
  };
  const options = { signal: new AbortController().signal, timeoutMs: LIVE_MS, onStart() {} };
  const reply = await connectModels(env)(request, options);
  if ("problem" in reply) throw failureOf(reply.problem);
  if (reply.stop === "refused") {
    throw new Failure(`${id} refused Council's tools (${reply.refusal ?? "no reason given"}).`, "Name another model.");
  }

  const taken = `${id} took Council's tools${reply.strict ? "" : ", though not as strict ones"}`;
  if (reply.stop === "cut_off") return `${taken}, but the check was too short for it to call one`;
  if (reply.calls.some(({ name }) => name === PROBE.name)) return `${taken}, and called the right one`;
  throw new Failure(
    `${id} answered without the tool call that it was asked for.`,
    "Name a model that can call tools. llama.cpp needs `--jinja` for that, and vLLM `--enable-auto-tool-choice`.",
  );
}

/** Says what was found to work, or throws what to fix. Only a live check costs anything. */
export function checkModel(
  env: Env,
  id: string,
  { live = false, tools = [] }: { live?: boolean; tools?: ToolDeclaration[] } = {},
): Promise<string> {
  return live ? tryLive(env, id, tools) : lookUp(env, id);
}
