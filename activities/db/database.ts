import { setTimeout } from 'node:timers/promises';
import { callbackify } from 'node:util';
import knex, { type Knex } from 'knex';
import pg from 'pg';
import type { Page, PageQuery } from '../../policy/contracts/common.ts';
import { PipelinedConnection, PreparingConnection } from './connection.ts';
import { divideIntoLanes } from './lanes.ts';

/** A pool or a transaction. Inside a transaction, never reach for the pool: it may have only one connection. */
export type Db = Knex;

// Every bigint that we store is an amount or a counter far below 2^53.
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);

const afterCreate = callbackify((connection: PreparingConnection) => connection.lookForPooler());

export function openDatabase(url: string, { pool_size = 10 } = {}): Db {
  const db = knex({
    client: 'pg',
    connection: { connectionString: url, types },
    // A pool of one is for PGlite, where another process gets its turn only once ours lets go.
    pool: {
      min: 0,
      max: pool_size,
      ...(pool_size === 1 ? { idleTimeoutMillis: 50, reapIntervalMillis: 50 } : { afterCreate }),
    },
    acquireConnectionTimeout: 20_000,
    // Otherwise knex copies the query's values, which may be personal, into its error messages.
    compileSqlOnError: false,
    // Its warnings are unstructured, and repeat what the failed query throws anyway.
    log: { warn() {}, error() {} },
  } as Knex.Config);
  // PGlite is one session for all who connect in turn, so their statements' names would clash.
  const Client = hasOneConnection(db) ? PipelinedConnection : PreparingConnection;
  Object.assign(db.client, { driver: { ...pg, Client } });
  if (!hasOneConnection(db)) divideIntoLanes(db);
  return db;
}

export const hasOneConnection = (db: Db): boolean => (db.client as Knex.Client).config.pool?.max === 1;

/**
 * For a write whose answer nobody reads. In a transaction it travels with the next statement, and if it fails, that
 * statement or the commit throws its error.
 */
export async function writeBehind(query: Knex.QueryBuilder | Knex.Raw): Promise<void> {
  await query.options({ behind: true });
}

/** For a long run of queries, to await between them. With a pool of one it lets go now and then, for other processes. */
export function letOthersIn(db: Db): () => Promise<void> {
  const shared = (db.client as Knex.Client).config.pool?.max === 1;
  let held_since = Date.now();
  return async () => {
    if (!shared || Date.now() - held_since < 500) return;
    await setTimeout(150);
    held_since = Date.now();
  };
}

/** pg would send an array as a Postgres array. There is no cast, since jsonb would reorder the keys of a json column. */
export const asJson = (db: Db, value: unknown): Knex.Raw => db.raw('?', [JSON.stringify(value)]);

export async function rowsOf<Row>(db: Db, sql: string, bindings: Knex.ValueDict = {}): Promise<Row[]> {
  return (await db.raw<{ rows: Row[] }>(sql, bindings)).rows;
}

export type Saved = 'created' | 'updated' | 'unchanged';

/** Inserts the row or replaces its `values`, and writes nothing if they are already so. */
export async function upsert(db: Db, table: string, key: object, values: object): Promise<Saved> {
  const columns = Object.keys(values);
  const listOf = (prefix: string) =>
    db.raw(
      columns.map(() => '??').join(),
      columns.map((name) => `${prefix}.${name}`),
    );
  const [row] = await db(table)
    .insert({ ...key, ...Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value ?? null])) })
    .onConflict(Object.keys(key))
    .merge(columns)
    .whereRaw('(?) is distinct from (?)', [listOf(table), listOf('excluded')])
    .returning<{ created: boolean }[]>(db.raw('xmax = 0 as created'));
  if (!row) return 'unchanged';
  return row.created ? 'created' : 'updated';
}

/** Pages by the table's `position` column, which stays quick at any depth. */
export async function readPage<Row extends { position: number }>(
  query: Knex.QueryBuilder,
  { limit, cursor }: PageQuery,
  direction: 'asc' | 'desc',
): Promise<Page<Row>> {
  if (cursor) void query.where('position', direction === 'asc' ? '>' : '<', cursor);
  const rows = (await query.orderBy('position', direction).limit(limit + 1)) as Row[];
  const items = rows.slice(0, limit);
  return { items, next_cursor: rows.length > limit ? String(items.at(-1)?.position) : null };
}

/** Serialises work on something that has no row to lock, until the transaction ends. */
export async function lockName(trx: Db, ...name: string[]): Promise<void> {
  await trx.raw('select pg_advisory_xact_lock(hashtextextended(?, 0))', [JSON.stringify(name)]);
}

/** It fails if Postgres does not answer. */
export async function serverVersion(db: Db): Promise<string | undefined> {
  return (await rowsOf<{ version: string }>(db, "select current_setting('server_version') as version"))[0]?.version;
}

/** Postgres takes 65,535 values in one statement. */
export const ROWS_PER_INSERT = 1000;
