import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import type { TestProject } from 'vitest/node';
import { openDatabase } from '../../activities/db/database.ts';
import { migrate } from '../../activities/db/migrate.ts';
import { startPostgres } from '../../workers/embedded/postgres.ts';
import { startTemporal } from '../../workers/embedded/temporal.ts';

declare module 'vitest' {
  export interface ProvidedContext {
    postgres_url: string;
    temporal_address: string;
    migrated_template: string;
  }
}

/** Migrates one database, which each test file then copies. Returns its name. */
async function migrateTemplate(postgres_url: string): Promise<string> {
  const url = new URL(postgres_url);
  url.pathname = 'migrated';
  const [admin, template] = [openDatabase(postgres_url), openDatabase(url.href)];
  await admin.raw('create database migrated');
  await migrate(template);
  await Promise.all([admin.destroy(), template.destroy()]);
  return 'migrated';
}

/** Starts the one real Postgres and the one real Temporal that a run's stack tests share. */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  const data_dir = await mkdtemp(join(tmpdir(), 'makegood-stack-'));
  const options = { data_dir, log: pino({ level: 'warn' }), port: 0 };
  const starts = [startPostgres({ ...options, allow_pglite: false }), startTemporal(options)] as const;

  async function teardown(): Promise<void> {
    await Promise.allSettled(starts.map(async (start) => (await start).stop()));
    await rm(data_dir, { recursive: true, force: true });
  }

  try {
    const [postgres, temporal] = await Promise.all(starts);
    project.provide('postgres_url', postgres.url);
    project.provide('temporal_address', temporal.address);
    project.provide('migrated_template', await migrateTemplate(postgres.url));
    for (const { exited } of [postgres, temporal]) void exited.then((error) => console.error(error));
    return teardown;
  } catch (error) {
    await teardown();
    throw error;
  }
}
