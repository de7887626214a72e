import { parse } from "yaml";
import * as z from "zod";
import { Failure, messageOf } from "../../common/failure.ts";

const strings = z.record(z.string(), z.coerce.string());
const permissions = z.union([z.string(), strings]).optional();
const names = z.union([z.string().transform((name) => [name]), z.array(z.string())]);
const trigger = z.object({ types: names.optional() }).catch({});

const step = z.object({ uses: z.string().default(""), with: strings.default({}), env: strings.default({}) });
const job = z.object({
  name: z.coerce.string().optional(),
  if: z.coerce.string().default("true"),
  permissions,
  env: strings.default({}),
  steps: z.array(step).default([]),
});
const workflow = z.object({
  on: z
    .union([
      names.transform((list) => Object.fromEntries(list.map((name) => [name, {}]))),
      z.record(z.string(), trigger),
    ])
    .default({}),
  permissions,
  env: strings.default({}),
  jobs: z.record(z.string(), job).default({}),
});

/** What a workflow says about the job that runs Council. */
export type Workflow = {
  on: Record<string, { types?: string[] | undefined }>;
  condition: string;
  permissions: string | Record<string, string>;
  inputs: Record<string, string>;
  env: Record<string, string>;
  /** The actions that the job's steps use. */
  actions: string[];
  jobNames: string[];
};

const OWN_INPUTS = ["anthropic-api-key", "openai-api-key", "config-token"];

const runsCouncil = ({ uses, with: inputs }: z.infer<typeof step>): boolean =>
  /council|^\.\/$/i.test(uses) || OWN_INPUTS.some((input) => input in inputs) || (!!uses && "provider" in inputs);

const WRITE_ANEW = "Correct it, or delete it and run `council init`.";

function parsed(text: string): z.infer<typeof workflow> {
  try {
    return workflow.parse(parse(text, { logLevel: "error" }) ?? {});
  } catch (error) {
    const why = error instanceof z.ZodError ? `see \`${error.issues[0]?.path.join(".")}\`` : messageOf(error);
    throw new Failure(`it is not a valid workflow (${why.split(/:?\n/)[0]}).`, WRITE_ANEW);
  }
}

export function readWorkflow(text: string): Workflow {
  const whole = parsed(text);
  const jobs = Object.values(whole.jobs);
  const ours = jobs.find(({ steps }) => steps.some(runsCouncil));
  const council = ours?.steps.find(runsCouncil);
  if (!ours || !council) throw new Failure("no step runs Council.", WRITE_ANEW);
  return {
    on: whole.on,
    condition: ours.if,
    permissions: ours.permissions ?? whole.permissions ?? {},
    inputs: council.with,
    env: { ...whole.env, ...ours.env, ...council.env },
    actions: ours.steps.map(({ uses }) => uses),
    jobNames: jobs.flatMap(({ name }) => name ?? []),
  };
}
