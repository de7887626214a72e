import { explain, Failure } from "../common/failure.ts";
import type { Config } from "../config/schema.ts";
import { createAccessCheck, type HasAccess } from "../github/access.ts";
import type { GitHub } from "../github/client.ts";
import { type Conversation, readConversation } from "../github/conversation.ts";
import { parentConfigReader } from "../github/parent-config.ts";
import { openRepository } from "../github/repository.ts";
import { stepsOf } from "../meeting/journal.ts";
import { Writer } from "../publish/writer.ts";
import { type History, readHistory } from "../state/history.ts";
import { loadConfig, readConfig } from "./2-load-config.ts";
import { type Current, readCurrent } from "./read-current.ts";
import type { Services } from "./services.ts";

/** One conversation as it was read at one moment, and the means to act on it. Nothing in it changes. */
export type Context = {
  github: GitHub;
  conversation: Conversation;
  history: History;
  config: Config;
  /** What is wrong with the config. The defaults then stand in, to say who may be told. */
  configMistake: Failure | undefined;
  repository: ReturnType<typeof openRepository>;
  writer: Writer;
  hasAccess: HasAccess;
  /** The change and its findings as they are now. They are read once. */
  readCurrent(): Promise<Current>;
};

type Means = Pick<Services, "github" | "journal" | "operator" | "configToken"> & {
  hasAccess?: HasAccess;
  /** Whose records to believe, when that is not the token's own account. */
  account?: string | undefined;
};

type Loaded = { config: Config; mistake?: { cause: string; fix: string } };

async function fetchConfig(
  { config, trusted }: Conversation,
  repository: Context["repository"],
  means: Means,
): Promise<Loaded> {
  const { github, operator, configToken } = means;
  const text = config && (config.text ?? (await repository.read(trusted, config.path)));
  let loaded = loadConfig(undefined);
  try {
    loaded = await readConfig(text, { owner: github.owner, read: parentConfigReader(github, configToken) });
    return { config: operator?.restrict(loaded) ?? loaded };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { config: loaded, mistake: explain(error) };
  }
}

/** Reads a conversation, gives it to `work`, and frees what was downloaded for it. */
export async function withContext<T>(number: number, means: Means, work: (context: Context) => Promise<T>): Promise<T> {
  const { github, journal, account, hasAccess = createAccessCheck(github) } = means;
  const conversation = await readConversation(github, number, { account });
  const repository = openRepository(github, conversation.repository.kilobytes);
  try {
    const { config, mistake } = await stepsOf(journal)("config", () => fetchConfig(conversation, repository, means));
    const configMistake = mistake && new Failure(mistake.cause, mistake.fix);
    const known = { github, conversation, history: readHistory(conversation), config, repository, hasAccess };
    let current: Promise<Current> | undefined;
    function readOnce(): Promise<Current> {
      current ??= readCurrent(known);
      return current;
    }
    return await work({ ...known, configMistake, writer: new Writer(github, conversation), readCurrent: readOnce });
  } finally {
    await repository.close();
  }
}
