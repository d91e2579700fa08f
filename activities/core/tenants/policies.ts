import { LRUCache } from 'lru-cache';
import { type Policy, policyDocument } from '../../../policy/contracts/policy.ts';
import { notFound, Refusal } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { Db } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import { hashOf } from '../../files/hashes.ts';

declare module '../../db/rows.ts' {
  interface Holds {
    policies: { source: 'files' | 'api' };
  }
}

export type PolicyRow = Row<'policies'>;

// Keyed by content, so an entry can never be stale.
const parsedByHash = new LRUCache<string, Policy>({ max: 200 });

export async function policyByHash(db: Db, tenant_id: string, hash: string): Promise<Policy> {
  const cached = parsedByHash.get(hash);
  if (cached) return cached;
  const row = await db('policies').where({ tenant_id, hash }).first('document');
  const policy = policyDocument.parse(row?.document);
  parsedByHash.set(hash, policy);
  return policy;
}

/** Under the policy in force, unless a version is given. */
export async function loadTenant(db: Db, id: string, version?: number): Promise<Tenant> {
  const row = await db('policies')
    .join('tenants', 'tenants.id', 'policies.tenant_id')
    .where({ tenant_id: id, ...(version !== undefined && { version }) })
    .orderBy('version', 'desc')
    .first<{ demo: boolean; version: number; hash: string } | undefined>('demo', 'version', 'hash');
  if (!row) throw notFound(version === undefined ? `tenant: ${id}` : `policy version: ${version}`);
  return { id, demo: row.demo, policy: await policyByHash(db, id, row.hash), policy_version: row.version };
}

/** For a page that anyone may open, and that must not say which tenants exist. */
export const findTenant = (db: Db, id: string): Promise<Tenant | undefined> =>
  loadTenant(db, id).catch((error: unknown) => {
    if (error instanceof Refusal) return undefined;
    throw error;
  });

export async function latestPolicyRow(
  db: Db,
  tenant_id: string,
  filter: Partial<Pick<PolicyRow, 'source'>> = {},
): Promise<PolicyRow | undefined> {
  return db('policies')
    .where({ tenant_id, ...filter })
    .orderBy('version', 'desc')
    .first();
}

export async function insertPolicy(db: Db, row: Omit<PolicyRow, 'hash' | 'created_at'>): Promise<void> {
  await db('policies').insert({ ...row, hash: hashOf(row.document) });
}

/** False if the tenant was already there. */
export async function insertTenant(db: Db, id: string, demo: boolean): Promise<boolean> {
  return (await db('tenants').insert({ id, demo }).onConflict('id').ignore().returning('id')).length > 0;
}

export const tenantIds = (db: Db): Promise<string[]> => db<{ id: string }>('tenants').orderBy('id').pluck('id');

export const allTenants = async (db: Db): Promise<Tenant[]> =>
  Promise.all((await tenantIds(db)).map((id) => loadTenant(db, id)));
