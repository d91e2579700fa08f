import { onTestFinished } from 'vitest';
import { openDatabase } from '../../../../activities/db/database.ts';
import { importFile } from '../../../../activities/services/import/index.ts';
import { newTenant } from '../../../support/database.ts';

/** A new Dutch tenant. Its pool has one connection, so a query outside the import's transaction would hang. */
export async function openShop(url) {
  const db = openDatabase(url, { pool_size: 1 });
  onTestFinished(() => db.destroy());
  const tenant = await newTenant(db, 'sallie');

  /** Imports the lines as a file. `unusable` and `notices` hold each remark by its line. */
  async function run(kind, lines, options = {}) {
    const unusable = {};
    const notices = {};
    const report = await importFile({ db, tenant, options }, kind, Buffer.from(lines.join('\n')), {
      unusable: ({ line, text }) => (unusable[line] = text),
      notice: ({ line, text }) => (notices[line] = text),
    });
    return { ...report, unusable, notices };
  }

  return { db, tenant, run, rows: (table) => db(table).where({ tenant_id: tenant.id }).orderByRaw('2, 3') };
}

export const counts = (created, updated, unchanged) => ({ created, updated, unchanged });
