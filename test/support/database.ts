import { randomUUID } from 'node:crypto';
import { afterAll, inject } from 'vitest';
import { loadTenant } from '../../activities/core/tenants/policies.ts';
import { openDatabase } from '../../activities/db/database.ts';
import { seedTenant } from '../../activities/services/admin/tenants.ts';

export const unique = (prefix) => `${prefix}-${randomUUID().slice(0, 8)}`;

/** A database on the run's shared Postgres: an empty one, or a copy of `template`. */
export async function createDatabase(template = 'template1') {
  const name = unique('test').replace('-', '_');
  const admin = openDatabase(inject('postgres_url'));
  await admin.raw('create database ?? template ??', [name, template]);
  await admin.destroy();
  const url = new URL(inject('postgres_url'));
  url.pathname = name;
  return url.href;
}

/** A migrated database for this test file. Call it at the top level: `const { db, url } = await useDatabase()`. */
export async function useDatabase() {
  const url = await createDatabase(inject('migrated_template'));
  const db = openDatabase(url, { pool_size: 20 });
  afterAll(() => db.destroy());
  return { db, url };
}

/** A new tenant with the policy, locations and staff of one of the demo's. */
export async function newTenant(db, like = 'sallie', { demo = true } = {}) {
  const id = unique(like);
  await seedTenant(db, like, { id, demo });
  return loadTenant(db, id);
}
