import { expect, onTestFinished, test } from "vitest";
import { startApp } from "../support/app.ts";
import { runAction } from "../support/processes.ts";
import { finding, numberedLines } from "../support/shop.ts";
import { entries, keepsAll, reviewerFinds, ruling, statusOf, useWorlds } from "../support/world.ts";

const start = useWorlds();

/** Each gives a function that takes a burst of events to its end. */
const WAYS = {
  async Action(world) {
    // The workflow's queue runs one job of a thread at a time.
    return async (...events) => {
      for (const event of events) world.outputs = (await runAction(world, event)).outputs;
    };
  },
  async App({ gh, model }) {
    const app = await startApp({ gh, model });
    onTestFinished(() => app.stop());
    return async (...events) => {
      await Promise.all(events.map((event) => app.deliver(event)));
      await app.idle();
    };
  },
};

const pay = (...lines) => ({ "pay.js": `${lines.join("\n")}\n` });
const KEY = "charge(order, randomKey());";
const FIXED_KEY = "charge(order, order.id);";
const LOG = "log(order.card);";
const doubleCharge = finding({ path: "pay.js", line: 1, quote: KEY });
const leak = finding({ path: "pay.js", line: 2, quote: LOG, title: "The card is logged" });

test.each(Object.keys(WAYS))(
  "one pull request's life in the %s, with every mail that a watcher gets",
  async (way) => {
    const world = await start({ files: { "readme.md": numberedLines(20) }, answers: { submit_synthesis: keepsAll } });
    const { gh, repo, model, answers, calls } = world;
    const send = await WAYS[way](world);
    const pull = world.pull({ draft: true, files: { ...pay(KEY, LOG), "other.js": "untouched();\n" } });
    const openBlockers = (count) => way === "Action" && expect(world.outputs.blockers).toBe(String(count));
    async function step(events, mail, reviews) {
      const [mailed, called] = [gh.notifications.length, calls("submit_synthesis").length];
      await send(...events);
      expect(gh.notifications.slice(mailed).map(({ kind, body }) => `${kind}: ${body.split("\n\n")[1]}`)).toEqual(
        mail.map((text) => expect.stringContaining(text)),
      );
      expect(calls("submit_synthesis").length - called).toBe(reviews);
    }

    // Labelled as a draft, then made ready.
    answers.submit_review = reviewerFinds(doubleCharge, leak);
    await step([pull.label("council")], [], 0);
    await step([pull.ready()], ["comment: **Council** is convening", "review: ## Council: 2 blockers"], 1);
    const threadOn = (title) => pull.threads.find(({ comments }) => comments[0].body.includes(title));

    // A push moves the findings, and a seat reports one again in other words, on other lines.
    answers.submit_review = reviewerFinds(finding({ path: "pay.js", quote: "prepare();", title: "Keys differ" }));
    answers.submit_synthesis = (call) => {
      const { id } = entries(call, "earlier_finding").find(({ text }) => text.includes("charges twice"));
      return { input: { rulings: [ruling("F1", { ruling: "duplicate", same_as: id })] } };
    };
    await step([pull.push(pay("prepare();", KEY, LOG))], [], 1);
    expect(calls("submit_review").at(-1).text).toMatch(
      /<already_reviewed>\n<file path="other.js"[\s\S]*<\/already_reviewed>\n\n<file path="pay.js"/,
    );
    expect(calls("submit_review").at(-1).text).not.toContain("charges twice");
    expect(statusOf(pull)).toContain("**Council:** 2 blockers");
    expect(statusOf(pull)).toContain(`[A retry charges twice](${repo.url}`);
    openBlockers(2);

    // A push fixes one.
    answers.submit_review = reviewerFinds();
    answers.submit_synthesis = (call) => ({
      input: {
        fixed: entries(call, "earlier_finding").flatMap(({ id, text }) =>
          text.includes("changed or gone")
            ? { id, path: "pay.js", quote: FIXED_KEY, how: "The key is the order's." }
            : [],
        ),
      },
    });
    const fixed = ["prepare();", FIXED_KEY, LOG];
    await step([pull.push(pay(...fixed))], ["reply: **Fixed** as of"], 1);
    expect(threadOn("charges twice").comments.at(-1).body).toContain("The key is the order's.");
    openBlockers(1);

    // A merge of the base is no change.
    repo.commit("main", { "readme.md": numberedLines(25) });
    const before = model.calls.length;
    await step([pull.mergeBase()], [], 0);
    expect([model.calls.length, statusOf(pull)]).toEqual([
      before,
      expect.stringContaining(`1 blocker at \`${pull.head.slice(0, 7)}`),
    ]);
    openBlockers(1);

    // Of a force-push, all that differs is read, and only its new finding is posted.
    const drop = finding({ path: "other.js", quote: "dropTable();", title: "A table is dropped", severity: "concern" });
    answers.submit_review = reviewerFinds(leak, drop);
    answers.submit_synthesis = keepsAll;
    await step(
      [pull.forcePush({ ...pay(...fixed), "other.js": "dropTable();\n" })],
      ["review: ## Council: 1 blocker, 1 concern"],
      1,
    );
    expect(calls("submit_review").at(-1).text).toMatch(
      /<\/already_reviewed>\n\n<file path="other.js".*\n1 \+ dropTable/,
    );
    expect([pull.threads.length, pull.reviews.map(({ minimized }) => !!minimized)]).toEqual([3, [true, false]]);

    // A stranger's 👎 dismisses nothing, and a writer's resolving does. A question is answered in its thread.
    pull.react(threadOn("table is dropped").comments[0], "-1", "visitor");
    pull.resolve(threadOn("card is logged"), "bob");
    answers.submit_reply = { input: { stand: "holds" } };
    await step(
      [pull.reply(threadOn("table is dropped"), "/council is it really?")],
      ["reply: **Reviewer** · holds"],
      0,
    );
    openBlockers(0);

    // Ten events for one commit.
    answers.submit_review = reviewerFinds();
    const typo = (number) => pull.push({ "typo.md": `${number}\n` });
    const push = typo(1);
    await step(
      Array.from({ length: 10 }, (_, index) => ({ ...push, id: `${push.id}-${index}` })),
      [],
      1,
    );
    expect(statusOf(pull)).toMatch(/\*\*Council:\*\* 1 concern[\s\S]*The card is logged.*\(dismissed by bob\)/);

    // An outdated commit is passed over. After five automatic reviews comes the pause, once, and a command ends it.
    await step([typo(2), typo(3)], [], 1);
    for (const number of [4, 5, 6]) await step([typo(number)], [], 1);
    await step([typo(7)], ["comment: Automatic reviews have paused after 5"], 0);
    await step([typo(8)], [], 0);
    pull.react(threadOn("table is dropped").comments[0], "-1", "alice");
    await step([pull.comment("/council --full")], ["review: ## Council: 1 blocker dismissed by bob"], 1);
    expect(calls("submit_review").at(-1).text).not.toContain("already_reviewed");
    await step([typo(9)], [], 1);
  },
  240_000,
);
