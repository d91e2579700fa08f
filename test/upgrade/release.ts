import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { DateTime } from 'luxon';
import pg from 'pg';
import { pino } from 'pino';
import { afterAll } from 'vitest';
import { openDatabase } from '../../activities/db/database.ts';
import { migrate } from '../../activities/db/migrate.ts';
import { startTemporal } from '../../workers/embedded/temporal.ts';
import { createDatabase } from '../support/database.ts';

export const fixtureOf = (format) => join(import.meta.dirname, 'fixtures', format);

/** The only dates without a time that matter are a sweep's. */
const SWEEP_ZONE = 'Asia/Kolkata';
const TIMES = /\b\d{4}-\d\d-\d\d(?:[ T][\d:.]+(?:Z|\+00))?|(?<=: )\d{13}\b/g;

/** Moves every time in a text, so that what was stored at `made_at` was stored just now and no deadline has passed. */
function broughtForward(made_at) {
  const by_ms = Date.now() - Date.parse(made_at);
  const [then, today] = [DateTime.fromISO(made_at), DateTime.now()].map((at) => at.setZone(SWEEP_ZONE).startOf('day'));
  const { days } = today.diff(then, 'days');
  return (text) =>
    text.replace(TIMES, (time) => {
      if (!time.includes('-')) return Math.abs(time - then.toMillis()) < 1e10 ? Number(time) + by_ms : time;
      if (time.length === 10) return DateTime.fromISO(time).plus({ days }).toISODate();
      return new Date(Date.parse(time) + by_ms).toISOString();
    });
}

/** Opens what a release left in Postgres and Temporal, and migrates it. Call it at the top level of a test file. */
export async function useRelease(format) {
  const read = (name) => readFile(join(fixtureOf(format), name));
  const manifest = String(await read('cases.json'));
  const toPresent = broughtForward(JSON.parse(manifest).made_at);

  const url = await createDatabase();
  const restoring = new pg.Client(url);
  await restoring.connect();
  await restoring.query(toPresent(String(gunzipSync(await read('postgres.sql.gz')))));
  await restoring.end();
  const db = openDatabase(url, { pool_size: 20 });
  await migrate(db);

  const data_dir = await mkdtemp(join(tmpdir(), 'makegood-upgrade-'));
  await mkdir(join(data_dir, 'temporal'), { mode: 0o700 });
  await writeFile(join(data_dir, 'temporal', 'temporal.db'), gunzipSync(await read('temporal.db.gz')));
  const temporal = await startTemporal({ data_dir, log: pino({ level: 'warn' }), port: 0 });
  afterAll(async () => {
    await Promise.all([db.destroy(), temporal.stop()]);
    await rm(data_dir, { recursive: true });
  });
  return { ...JSON.parse(toPresent(manifest)), database: { db, url }, address: temporal.address };
}
