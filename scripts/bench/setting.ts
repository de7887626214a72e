import { startGitHub } from "../../tests/stand-ins/github/index.ts";
import { startModel } from "../../tests/stand-ins/model/index.ts";
import { plausible } from "../../tests/support/plausible.ts";
import { packageFiles } from "../packages.ts";
import { treeChange } from "../stage.ts";

/** `goal` is an upper bound. */
export type Row = { name: string; measured: number; unit: string; goal?: number; note?: string };

/** Two published versions of a package make a pull request. The last three were not used for tuning. */
export const CHANGES = {
  express: ["express", "4.19.2", "4.18.3", ""],
  axios: ["axios", "1.6.8", "1.7.0", "lib/"],
  undici: ["undici", "6.21.0", "7.0.0", "lib/"],
  ws: ["ws", "8.17.1", "8.18.0", "lib/"],
  fastify: ["fastify", "4.28.1", "5.0.0", "lib/"],
  eslint: ["eslint", "8.57.0", "9.0.0", "lib/"],
};

export async function treesOf(change: keyof typeof CHANGES) {
  const [name, from, to, folder] = CHANGES[change];
  const tree = async (version) =>
    Object.fromEntries(Object.entries(await packageFiles(name, version)).filter(([path]) => path.startsWith(folder)));
  const [before, after] = await Promise.all([tree(from), tree(to)]);
  return { before, after };
}

/** Fresh stand-ins, with 100 ms for each GitHub request. */
export async function startSetting({ before, after }, { pace = {}, config = "" } = {}) {
  const [gh, model] = await Promise.all([
    startGitHub({ latencyMs: 100 }),
    startModel({ answer: (call) => plausible(call), pace }),
  ]);
  gh.limits = { ...gh.limits, perMinute: 10_000, perHour: 10_000 };
  const repo = gh.repo("bench/repo", { ...before, ".github/council.yml": config });
  repo.commit("change", treeChange(before, after));
  const close = async () => {
    await Promise.all([gh.close(), model.close()]);
    const [violation] = [...gh.violations, ...model.violations];
    if (violation) throw new Error(violation);
  };
  return { gh, model, repo, close, pull: () => repo.pull({ title: "Update", branch: "change" }) };
}

export const median = (numbers: number[]): number => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];

export const centsOf = (calls, key = "cents"): number => calls.reduce((total, call) => total + call[key], 0);

/** Makes a Node process report its peak memory as it exits. */
export const WITH_MEMORY = {
  NODE_OPTIONS:
    "--import=data:text/javascript,process.on('exit',()=>console.error('rss',process.resourceUsage().maxRSS))",
};

export function expectSuccess({ code, stdout, stderr }) {
  if (code !== 0) throw new Error(`The run failed: ${stdout}${stderr}`);
  return Number(/rss (\d+)/.exec(stderr)?.[1]) / 1024;
}
