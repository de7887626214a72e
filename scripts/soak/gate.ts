/** The settings of every second repository. */
export const GATED = { ".github/council.yml": "gate: blocker\nauto: true\n" };

/** Most of the default three seats. */
const QUORUM = 2;

/** What people did to gated pull requests. The checks hold each `success` against it, with no help from the records. */
export class GateLog {
  /** Each head, with the line that only it added. */
  heads = [];
  /** When someone accepted what was unreviewed. */
  acceptances = [];

  /** Opens a pull request, and gives it. */
  open(repo, title: string, files) {
    const line = `export const opened = "${title}";`;
    const pull = repo.pull({ title, files: { ...files, "src/opened.ts": `${line}\n` } });
    this.heads.push({ pull, sha: pull.head, line, at: Date.now() });
    return pull;
  }

  push(pull, name: string) {
    const line = `export const pushed = "${name}";`;
    const webhook = pull.push({ [`src/push-${name}.ts`]: `${line}\n` });
    this.heads.push({ pull, sha: pull.head, line, at: Date.now() });
    return webhook;
  }

  acceptUnread(pull) {
    this.acceptances.push({ pull, at: Date.now() });
    return pull.comment("/council --dismiss unread", "bob");
  }
}

/** Dismisses the newest finding that has a thread, or else one that is not there. */
export function dismissFinding(pull) {
  const offers = pull.threads.flatMap(({ posts }) => /\/council --dismiss \w+/.exec(posts[0].body) ?? []);
  return pull.comment(`${offers.at(-1) ?? "/council --dismiss ffff"} It is meant.`, "bob");
}

export const successesIn = (requests) =>
  requests.filter(({ operation, body }) => operation === "repos/create-commit-status" && body.state === "success");

function wasRead({ line }, before: number, calls) {
  const readings = calls.filter(({ finished, endedAt, text }) => finished && endedAt <= before && text.includes(line));
  const seats = new Set(readings.filter(({ wanted }) => wanted === "submit_review").map(({ seat }) => seat));
  return seats.size >= QUORUM;
}

/** No head is `success` until each line in it was read by most seats, or accepted unread by a writer. */
export function passedOnlyIfReviewed({ requests, calls, gateLog: { heads, acceptances } }) {
  const successes = successesIn(requests);
  if (successes.length === 0) return ["no head ever passed the gate"];
  return successes.flatMap(({ path, at }) => {
    const head = heads.find(({ sha }) => path.endsWith(sha));
    if (!head) return `${path} passed, and is no head of a gated pull request`;
    const isAccepted = acceptances.some((each) => each.pull === head.pull && each.at >= head.at && each.at <= at);
    if (isAccepted) return [];
    const contained = heads.filter((each) => each.pull === head.pull && each.at <= head.at);
    return contained
      .filter((each) => !wasRead(each, at, calls))
      .map(({ line }) => `${head.sha} passed unread: ${line}`);
  });
}

/** When the queue is empty, each pull request's last head has a status, and none says that a review is under way. */
export function gatesSettled({ gateLog: { heads } }) {
  return [...new Set(heads.map(({ pull }) => pull))].flatMap((pull) => {
    const status = pull.repo.statuses(pull.head).at(-1);
    return !status || /is reviewing/.test(status.description) ? `${pull.title} was left waiting for its status` : [];
  });
}
