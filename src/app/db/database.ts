import { type ConstructorOptions, type Db, fromPglite, PgBoss } from "pg-boss";
import { Failure, messageOf } from "../../common/failure.ts";
import type { AppSettings } from "../settings.ts";
import { lockFolder } from "./folder-lock.ts";

export type Sql = <Row>(text: string, values?: unknown[]) => Promise<Row[]>;

export type Database = {
  boss: PgBoss;
  /** No other process can be using it. */
  exclusive: boolean;
  sql: Sql;
  /** `db` lets pg-boss join the transaction. */
  transaction<T>(work: (sql: Sql, db: Db) => Promise<T>): Promise<T>;
  listen(channel: string, listener: () => void): Promise<{ close(): Promise<void> }>;
  /** Whether its disk has room for more work. */
  hasRoom(): boolean;
  close(): Promise<void>;
};

type Listeners = {
  onError(error: Error): void;
  /** The embedded database is past saving. This must end the process. */
  onCrash(): never;
};

type Pool = Required<Db> & { withTransaction<T>(work: (db: Db) => Promise<T>): Promise<T> };

/** The supervisor's pass is what finds a dead worker's jobs, so it comes often. */
const BOSS: ConstructorOptions = {
  schedule: false,
  superviseIntervalSeconds: 3,
  monitorIntervalSeconds: 2,
  maintenanceIntervalSeconds: 3600,
};

const TIDY_EVERY_MS = 5 * 60_000;

const sqlOn =
  (db: Db): Sql =>
  async (text, values) =>
    (await db.executeSql(text, values)).rows;

async function openInFolder(folder: string, { onError, onCrash }: Listeners): Promise<Database> {
  const unlock = await lockFolder(folder);
  const { openEmbedded, hasRoom, tidy } = await import("./embedded.ts");
  const pglite = await openEmbedded(folder, onCrash);
  const tidying = setInterval(() => tidy(pglite).catch(onError), TIDY_EVERY_MS).unref();
  const db = fromPglite(pglite) as Required<Db>;
  const boss = new PgBoss({ ...BOSS, db, backend: "pglite" });
  return {
    boss,
    exclusive: true,
    sql: sqlOn(db),
    transaction: (work) =>
      pglite.transaction((tx) => {
        const inside: Db = { executeSql: (text, values) => tx.query(text, values) };
        return work(sqlOn(inside), inside);
      }),
    listen: (channel, listener) => db.listen(channel, listener, listener),
    hasRoom: () => hasRoom(folder),
    async close() {
      clearInterval(tidying);
      await boss.stop();
      await pglite.close();
      unlock();
    },
  };
}

function connectToServer(connectionString: string): Database {
  const boss = new PgBoss({ ...BOSS, connectionString, application_name: "council" });
  const pool = boss.getDb() as Pool;
  return {
    boss,
    exclusive: false,
    sql: sqlOn(pool),
    transaction: (work) => pool.withTransaction((db) => work(sqlOn(db), db)),
    listen: (channel, listener) => pool.listen(channel, listener, listener),
    // A server refuses by itself what it cannot store.
    hasRoom: () => true,
    close: () => boss.stop(),
  };
}

export async function openDatabase(
  { DATABASE_URL, COUNCIL_DATA_DIR }: Pick<AppSettings, "DATABASE_URL" | "COUNCIL_DATA_DIR">,
  listeners: Listeners,
): Promise<Database> {
  try {
    const database = DATABASE_URL ? connectToServer(DATABASE_URL) : await openInFolder(COUNCIL_DATA_DIR, listeners);
    await database.boss.on("error", listeners.onError).start();
    return database;
  } catch (error) {
    if (error instanceof Failure) throw error;
    const why = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    throw new Failure(
      `The database did not open: ${why}.`,
      DATABASE_URL ? "Check DATABASE_URL." : "Check COUNCIL_DATA_DIR, and that its disk has room.",
    );
  }
}
