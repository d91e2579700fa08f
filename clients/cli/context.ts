import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Logger } from 'pino';
import { z } from 'zod';
import { installKinds } from '../../activities/core/cases/kind.ts';
import { type Db, openDatabase, serverVersion } from '../../activities/db/database.ts';
import { migrate, requireCurrentSchema } from '../../activities/db/migrate.ts';
import * as kinds from '../../activities/kinds/index.ts';
import { Refusal } from '../../policy/refusal.ts';
import { lockDataDir } from '../../workers/embedded/data-dir.ts';
import { createLog } from '../../workers/log.ts';
import { type DatabaseServer, databaseServer } from '../../workers/servers.ts';
import { readSettings, type Settings } from '../../workers/settings.ts';

/** Where a running `makegood start` says how to reach its embedded database. */
export const databaseNotePath = (settings: Settings): string => join(settings.MAKEGOOD_DATA_DIR, 'database.json');
const databaseNote = z.object({ url: z.string(), pool_size: z.int() });

export async function connectDatabase({ url, pool_size }: Omit<DatabaseServer, 'stop'>): Promise<Db> {
  installKinds(kinds);
  const db = openDatabase(url, { pool_size });
  try {
    await serverVersion(db);
  } catch (error) {
    await db.destroy();
    const { message, code } = error as Error & { code?: string };
    throw new Refusal('invalid', `DATABASE_URL: cannot connect to Postgres (${message || code})`);
  }
  return db;
}

type Work<Result> = (db: Db, settings: Settings) => Promise<Result>;

/** Only the embedded database is migrated in passing. Other processes may be using the operator's own. */
export const withDatabase = <Result>(work: Work<Result>): Promise<Result> =>
  withAnySchema(async (db, settings) => {
    await (settings.DATABASE_URL ? requireCurrentSchema(db) : migrate(db));
    return work(db, settings);
  });

/** Uses the database that the settings name, or that of a running Makegood, or starts the embedded one for a moment. */
export async function withAnySchema<Result>(work: Work<Result>): Promise<Result> {
  const settings = readSettings(process.env);
  const server = await reachDatabase(settings, createLog('warn'));
  try {
    const db = await connectDatabase(server);
    try {
      return await work(db, settings);
    } finally {
      await db.destroy();
    }
  } finally {
    await server.stop();
  }
}

async function reachDatabase(settings: Settings, log: Logger): Promise<DatabaseServer> {
  if (settings.DATABASE_URL) return databaseServer(settings, log);
  const claim = await lockDataDir(settings.MAKEGOOD_DATA_DIR).catch((busy: Error) => busy);
  if (claim instanceof Error) {
    const note = await readFile(databaseNotePath(settings), 'utf8').catch(() => Promise.reject(claim));
    return { ...databaseNote.parse(JSON.parse(note)), stop: async () => {} };
  }
  const server = await databaseServer(settings, log);
  return { ...server, stop: () => server.stop().finally(() => claim.release()) };
}
