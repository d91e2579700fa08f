import type { Tenant } from '../../../policy/tenant.ts';
import type { Db } from '../../db/database.ts';

// Outside the demo, a number or a chat serves one tenant: the first to use it.

export async function claimantOf(db: Db, address: string): Promise<string | undefined> {
  return (await db('claimed_addresses').where({ address }).first<{ tenant_id: string } | undefined>())?.tenant_id;
}

/** False if the address is another tenant's. */
export async function bindAddress(db: Db, tenant: Pick<Tenant, 'id' | 'demo'>, address: string): Promise<boolean> {
  if (tenant.demo) return true;
  await db('claimed_addresses').insert({ address, tenant_id: tenant.id }).onConflict().ignore();
  return (await claimantOf(db, address)) === tenant.id;
}

/** Frees the numbers that the settings no longer give this tenant. */
export async function releaseNumbers(db: Db, tenant_id: string, kept: string[]): Promise<void> {
  await db('claimed_addresses')
    .where({ tenant_id })
    .whereLike('address', 'twilio:%')
    .whereNotIn('address', kept)
    .delete();
}
