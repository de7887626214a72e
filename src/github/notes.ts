import type { RawNote } from "./conversation-query.ts";

/** Anything written in a conversation: a comment, a review's body, or a comment in a review thread. */
export type Note = {
  kind: "comment" | "review" | "reply";
  nodeId: string;
  id: number;
  url: string;
  body: string;
  at: string;
  author: string;
  bot: boolean;
  /** GitHub calls its author an owner, a member or a collaborator. That states no level of access. */
  associated: boolean;
  ours: boolean;
  editedByOther: boolean;
  minimized: boolean;
};

/** What GitHub calls a deleted account. */
export const GHOST = "ghost";

/** The login that REST gives an author. GraphQL leaves `[bot]` off, and a person may have the name without it. */
export function loginOf(actor: RawNote["author"]): string {
  if (!actor) return GHOST;
  return actor.__typename === "Bot" ? `${actor.login.replace(/\[bot\]$/, "")}[bot]` : actor.login;
}

/** Whether the token's own account wrote it, or `account` when one is given. */
export const isOurs = (raw: Pick<RawNote, "author" | "viewerDidAuthor">, account?: string): boolean =>
  account ? loginOf(raw.author).toLowerCase() === account.toLowerCase() : raw.viewerDidAuthor;

export const toNote = (raw: RawNote, kind: Note["kind"], account?: string): Note => ({
  kind,
  nodeId: raw.id,
  id: Number(raw.fullDatabaseId),
  url: raw.url,
  body: raw.body,
  at: raw.createdAt,
  author: raw.author?.login ?? GHOST,
  bot: raw.author?.__typename === "Bot",
  associated: /^(OWNER|MEMBER|COLLABORATOR)$/.test(raw.authorAssociation),
  ours: isOurs(raw, account),
  editedByOther: !!raw.editor && raw.editor.login !== raw.author?.login,
  minimized: raw.isMinimized,
});
