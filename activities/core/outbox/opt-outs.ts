import type { Db } from '../../db/database.ts';

// An opt-out covers a number on SMS and WhatsApp alike. `phone_key` is the hash of the number in E.164.

export async function setOptedOut(db: Db, tenant_id: string, phone_key: string, opted_out: boolean): Promise<void> {
  const key = { tenant_id, phone_key };
  await (opted_out ? db('opt_outs').insert(key).onConflict().ignore() : db('opt_outs').where(key).delete());
}

export const hasOptedOut = async (db: Db, tenant_id: string, phone_key: string): Promise<boolean> =>
  (await db('opt_outs').where({ tenant_id, phone_key }).first<object | undefined>('at')) !== undefined;
