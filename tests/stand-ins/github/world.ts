export const timestamp = (ms: number | string | Date = Date.now()) =>
  new Date(ms).toISOString().replace(/\.\d+Z$/, "Z");

export const isBot = (login: string | null) => login?.endsWith("[bot]") ?? false;

/** All that one stand-in holds, with every object findable by its id. */
export class World {
  repos = new Map();
  notifications = [];
  #records = new Map();
  // Real ids have outgrown 32 bits.
  #lastId = 3_000_000_000;

  /** Gives `item` its ids. `type` is its GraphQL type and `parents` are what it belongs to. */
  add(type: string, item, parents = {}) {
    item.id = ++this.#lastId;
    item.nodeId = `${type}_${item.id}`;
    this.#records.set(item.nodeId, { type, item, ...parents });
    return item;
  }

  find(nodeId: string) {
    return this.#records.get(nodeId);
  }

  remove(item) {
    this.#records.delete(item.nodeId);
  }

  repo(fullName: string) {
    return this.repos.get(fullName.toLowerCase());
  }

  notify(issue, kind: "issue" | "comment" | "review" | "reply", body: string) {
    this.notifications.push({ repo: issue.repo.fullName, number: issue.number, kind, body, at: Date.now() });
  }
}
