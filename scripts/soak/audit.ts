import { openDatabase } from "../../src/app/db/database.ts";
import { migrate } from "../../src/app/db/migrations.ts";

async function inDatabase(env, work) {
  const database = await openDatabase(env, { onError: console.error, onCrash: () => process.exit(1) });
  try {
    return await work(database);
  } finally {
    await database.close();
  }
}

/** Journals go when their runs end, so a trigger keeps a note of every model turn that one ever held. */
export const installAudit = (env) =>
  inDatabase(env, async (database) => {
    await migrate(database);
    await database.sql(`
      create table public.audit (job uuid, key text, call int, cents float8, at float8);
      create function public.note_step() returns trigger language plpgsql as $$ begin
        insert into public.audit values (
          new.job,
          new.key,
          substring(new.value from '^[{]"paidCents".*?soak-call-([0-9]+)"')::int,
          substring(new.value from '^[{]"paidCents":([^,]+)')::float8,
          extract(epoch from clock_timestamp()) * 1000
        );
        return new;
      end $$;
      create trigger note_step after insert or update on council.journal
        for each row execute function public.note_step()`);
  });

export const readAudit = (env) =>
  inDatabase(env, async ({ sql }) => {
    const [totals] = await sql(`select
      (select count(*) from council.requests)::int + (select count(*) from council.journal)::int as "rowsLeft",
      coalesce(sum(spent_cents), 0) as "ledgerCents", coalesce(sum(held_cents), 0) as "heldCents" from council.ledger`);
    return { ...totals, steps: await sql("select * from public.audit order by at") };
  });
