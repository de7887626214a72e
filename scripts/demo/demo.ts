import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { forTerminal } from "../../src/cli/terminal.ts";
import { withoutComments } from "../../src/common/text.ts";
import { connectModels } from "../../src/model/connect.ts";
import { startGitHub } from "../../tests/stand-ins/github/index.ts";
import { startModel } from "../../tests/stand-ins/model/index.ts";
import { deliver, liveModel } from "../stage.ts";
import { SCENES } from "./scenes.ts";

// A reader such as `head` may leave early.
process.stdout.on("error", (error) => {
  if (error.code !== "EPIPE") throw error;
});

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { record: { type: "boolean" }, markdown: { type: "boolean" } },
});
const [name = "review"] = positionals;
if (!Object.hasOwn(SCENES, name)) {
  console.error(`There is no scene called ${name}. Choose one of: ${Object.keys(SCENES).join(", ")}.`);
  process.exit(1);
}

const live = !!process.env.ANTHROPIC_API_KEY;
const file = new URL(`./answers/${name}.json`, import.meta.url);
/** For each seat, the tool calls of each of its turns, in order. */
const turns = live ? {} : JSON.parse(readFileSync(file, "utf8"));

const gh = await startGitHub();
const replay = await startModel({ answer: ({ seat }) => ({ tools: turns[seat].shift() }) });
const ask = live ? liveModel() : connectModels({ ANTHROPIC_API_KEY: "replay", ANTHROPIC_BASE_URL: replay.url });

const seatIn = ({ messages }) => /<seat:\w+ name=\\"(.*?)\\"\/>/.exec(JSON.stringify(messages[0]))[1];

async function model(request, options) {
  const reply = await ask(request, options);
  if (live && reply.calls) {
    turns[seatIn(request)] ??= [];
    turns[seatIn(request)].push(reply.calls.map(({ name, input }) => ({ name, input })));
  }
  return reply;
}

/** As GitHub first shows it, with what is folded left shut. */
function show(body) {
  let depth = 0;
  const lines = withoutComments(body)
    .split("\n")
    .flatMap((line) => {
      const title = /^<details><summary>(.*)<\/summary>$/.exec(line)?.[1];
      if (title) return depth++ ? [] : `▸ ${title}`;
      if (line === "</details>") depth--;
      return depth || line === "</details>" ? [] : line;
    });
  console.log(values.markdown ? `${withoutComments(body)}\n` : forTerminal(lines.join("\n")));
}

if (!live)
  console.log(
    "This is a replay: the real pipeline, on answers that a model once gave to its prompts.\nSet ANTHROPIC_API_KEY to use the live models.\n",
  );
const { conversation, commands } = SCENES[name](gh);
console.log(`${conversation.title}\n\n${conversation.body}\n`);
for (const [index, command] of commands.entries()) {
  console.log(`> ${command}\n`);
  const id = `demo${index}`;
  const { end } = await deliver(gh, conversation.comment(command), {
    id,
    model,
    ...(!live && { credit: "replayed answers, so no models, time or cost" }),
  });
  if (end !== "verdict") process.exitCode = 1;
  for (const { body } of [...(conversation.reviews ?? []), ...conversation.comments])
    if (body.includes(` ${id} 1/`)) show(body);
}
for (const { path, line, comments } of conversation.threads ?? []) {
  console.log(`── Thread on ${path}:${line} ──`);
  for (const { body } of comments) show(body);
}

if (values.record && live) writeFileSync(file, `${JSON.stringify(turns, null, 2)}\n`);
await Promise.all([gh.close(), replay.close()]);
