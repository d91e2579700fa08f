import { randomBytes } from 'node:crypto';
import type { Staff } from '../../../policy/contracts/staff.ts';
import type { Db } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import { hashOf } from '../../files/hashes.ts';

export type KeyRow = Row<'api_keys'>;

/** The key is returned once and only its hash is kept. It is 192 random bits, so a fast hash is enough. */
export async function insertKey(db: Db, tenant_id: string, staff_id: string): Promise<{ id: string; key: string }> {
  const id = randomBytes(6).toString('hex');
  const key = `mg_${id}_${randomBytes(24).toString('base64url')}`;
  await db('api_keys').insert({ id, tenant_id, staff_id, hash: hashOf(key) });
  return { id, key };
}

export async function holderOfKey(db: Db, key: string): Promise<Staff | undefined> {
  return db('api_keys')
    .join('staff', { 'staff.tenant_id': 'api_keys.tenant_id', 'staff.id': 'api_keys.staff_id' })
    .where({ hash: hashOf(key), revoked_at: null })
    .first<Staff | undefined>('staff.*');
}

export async function markKeyRevoked(db: Db, which: { id: string; tenant_id?: string }): Promise<KeyRow | undefined> {
  const [row] = await db('api_keys')
    .where(which)
    .update({ revoked_at: db.raw('coalesce(revoked_at, now())') })
    .returning('*');
  return row;
}

export async function keysOfTenant(db: Db, tenant_id: string): Promise<KeyRow[]> {
  return db('api_keys').where({ tenant_id }).orderBy('created_at');
}
