import { conflict } from '../../../policy/refusal.ts';
import { adminsWithAWayIn } from '../../core/tenants/staff.ts';
import { type Db, lockName } from '../../db/database.ts';

/** Makes a change to staff or their credentials, one at a time, and refuses it if it would shut the last admin out. */
export const keepingAnAdmin = <Result>(db: Db, tenant_id: string, change: (trx: Db) => Promise<Result>) =>
  db.transaction(async (trx) => {
    await lockName(trx, 'staff', tenant_id);
    const before = await adminsWithAWayIn(trx, tenant_id);
    const result = await change(trx);
    const after = await adminsWithAWayIn(trx, tenant_id);

    if (before[0] && after.length === 0) {
      throw conflict(
        `${before[0].id} is the last admin who has a password or a key. First give an admin another way in.`,
      );
    }
    const everywhere = before.find(({ location_ids }) => !location_ids);
    if (everywhere && after.every(({ location_ids }) => location_ids)) {
      throw conflict(
        `${everywhere.id} is the last admin of every location who has a password or a key. First give another such admin a way in.`,
      );
    }
    return result;
  });
