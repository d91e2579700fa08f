import type { NamesView } from '../../../policy/contracts/setup.ts';
import type { Db } from '../../db/database.ts';

/** So that a screen can show a name where a record has an id. It includes people who have left. */
export async function namesOf(db: Db, tenant_id: string): Promise<NamesView> {
  async function named(table: 'staff' | 'suppliers') {
    const rows = await db(table)
      .where({ tenant_id })
      .whereNotNull('name')
      .select<{ id: string; name: string }[]>('id', 'name');
    return Object.fromEntries(rows.map(({ id, name }) => [id, name]));
  }
  return { staff: await named('staff'), suppliers: await named('suppliers') };
}
