import { Failure } from "../../common/failure.ts";
import type { Database } from "./database.ts";

/** Append only: a version is a position in this list. Payloads are text, as jsonb reorders keys and refuses NUL. */
const MIGRATIONS: string[][] = [
  [
    `create table council.requests (
       job uuid primary key,
       request text not null,
       acknowledged boolean not null default false,
       attempt integer,
       tries integer not null default 0,
       failure text
     )`,
    `create table council.journal (
       job uuid not null references council.requests on delete cascade,
       position bigint generated always as identity,
       key text not null,
       value text not null,
       primary key (job, key)
     )`,
    `create table council.ledger (
       job uuid primary key,
       installation bigint not null,
       month text not null,
       spent_cents double precision not null default 0,
       held_cents double precision not null
     )`,
    "create index on council.ledger (installation, month)",
    "create table council.writes (installation bigint primary key, latest timestamptz[] not null)",
  ],
  [
    "alter table council.journal add column release text",
    "alter table council.requests add column spent_before_cents double precision not null default 0",
    // These two are set only for a run on an outsider's pull request.
    "alter table council.ledger add column outsider_repository text, add column outsider_at timestamptz",
    "create index on council.ledger (outsider_repository, outsider_at) where outsider_repository is not null",
  ],
];

export const migrate = (database: Database): Promise<void> =>
  database.transaction(async (sql) => {
    await sql("select pg_advisory_xact_lock(hashtext('council migrations'))");
    await sql("create schema if not exists council");
    await sql("create table if not exists council.migrations (version integer primary key)");
    const applied = (await sql("select version from council.migrations")).length;
    if (applied > MIGRATIONS.length)
      throw new Failure("A newer release of Council has migrated this database.", "Run that release or a later one.");
    for (const [index, statements] of [...MIGRATIONS.entries()].slice(applied)) {
      for (const statement of statements) await sql(statement);
      await sql("insert into council.migrations values ($1)", [index + 1]);
    }
  });
