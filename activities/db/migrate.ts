import { readdir } from 'node:fs/promises';
import { parse } from 'node:path';
import type { Knex } from 'knex';
import { conflict } from '../../policy/refusal.ts';
import { type Db, lockName } from './database.ts';

/** Each file here exports `sql`, and they run in the order of their names. A released one is never edited. */
const FOLDER = new URL('migrations/', import.meta.url);

const migrationFiles = async () => (await readdir(FOLDER)).filter((file) => /\.[jt]s$/.test(file)).toSorted();

// Named without their extension, which differs between the sources and dist/.
const migrationSource: Knex.MigrationSource<string> = {
  getMigrations: migrationFiles,
  getMigrationName: (file) => parse(file).name,
  async getMigration(file) {
    const { sql } = (await import(new URL(file, FOLDER).href)) as { sql: string };
    return {
      up: (db) => db.raw(sql),
      down: () => Promise.reject(new Error('Migrations only go forward; restore a backup instead')),
    };
  },
};

/** Refuses a schema that a later version has migrated, whose rules this code may not know. */
async function dueMigrations(db: Db): Promise<string[]> {
  const known = (await migrationFiles()).map((file) => migrationSource.getMigrationName(file));
  const applied = (await db.schema.hasTable('knex_migrations'))
    ? await db<{ name: string }>('knex_migrations').pluck('name')
    : [];
  const unknown = applied.filter((name) => !known.includes(name));
  if (unknown.length > 0) {
    throw conflict(
      `The database is newer than this Makegood, which does not know ${unknown.join(', ')}. ` +
        'Run the version that migrated it, or a later one.',
    );
  }
  return known.filter((name) => !applied.includes(name));
}

export async function requireCurrentSchema(db: Db): Promise<void> {
  const { length } = await dueMigrations(db);
  if (length === 0) return;
  throw conflict(`${length} ${length === 1 ? 'migration is' : 'migrations are'} due. Run "makegood migrate" first.`);
}

/** Returns what it applied. One transaction holds knex's lock row too, so a kill midway leaves no lock behind. */
export const migrate = (db: Db): Promise<string[]> =>
  db.transaction(async (trx) => {
    await trx.raw("select set_config('statement_timeout', '0', true), set_config('lock_timeout', '0', true)");
    await lockName(trx, 'migrate');
    const due = await dueMigrations(trx);
    if (due.length > 0) await trx.migrate.latest({ migrationSource });
    return due;
  });
