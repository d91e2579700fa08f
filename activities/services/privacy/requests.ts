import { randomBytes } from 'node:crypto';
import type { Page } from '../../../policy/contracts/common.ts';
import type { ErasureFilter, ErasureView, Subject, Wait } from '../../../policy/contracts/privacy.ts';
import { notFound } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { erasedOf } from '../../core/retail/tombstones.ts';
import { appendAudit } from '../../core/tenants/audit.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { asJson, type Db, lockName, readPage, rowsOf } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import { erasePerson, lockPerson } from './erase.ts';
import { addressesIn, findPerson, isOnRecord, type Person } from './person.ts';
import { waitsOf } from './waits.ts';

declare module '../../db/rows.ts' {
  interface Holds {
    erasures: { status: ErasureView['status']; person: Person; waits_for: Wait[] };
  }
}

export type ErasureRow = Row<'erasures'>;

const erasures = (db: Db) => db('erasures');

const keyOf = (db: Db, tenant: Tenant, subject: Subject) =>
  db.raw('tombstone_key(?, ?)', [tenant.id, JSON.stringify(addressesIn(tenant, subject)[0] ?? subject)]);

export async function erasureFor(db: Db, tenant: Tenant, subject: Subject): Promise<ErasureRow | undefined> {
  const { stand_in } = await erasedOf(db, tenant.id, subject.customer_id ?? null);
  const ours = erasures(db).where({ tenant_id: tenant.id });
  return (stand_in ? ours.where({ id: stand_in }) : ours.where('subject_key', keyOf(db, tenant, subject))).first();
}

export async function requireErasure(db: Db, tenant_id: string, id: string): Promise<ErasureRow> {
  const found = await erasures(db).where({ tenant_id, id }).first();
  if (!found) throw notFound('erasure');
  return found;
}

export const listErasures = (db: Db, tenant_id: string, filter: ErasureFilter): Promise<Page<ErasureRow>> => {
  const { limit, cursor, ...columns } = filter;
  return readPage(erasures(db).where({ tenant_id, ...columns }), { limit, cursor }, 'desc');
};

const note = (
  trx: Db,
  { tenant_id, id }: Pick<ErasureRow, 'tenant_id' | 'id'>,
  what: keyof typeof STEPS,
  actor: string,
) =>
  appendAudit(
    trx,
    { tenant_id },
    { action: `erasure.${what}`, actor, summary: STEPS[what], result: { erasure_id: id } },
  );

const STEPS = { requested: 'Asked to erase a person', completed: 'Erased a person', withdrawn: 'Withdrew an erasure' };

/** A repeat is the same request. Once that is done, it also takes whatever has come in about the person since. */
export const recordErasure = (db: Db, tenant: Tenant, subject: Subject, actor: string): Promise<string> =>
  db.transaction(async (trx) => {
    await lockName(trx, 'erasure request', tenant.id);
    const earlier = await erasureFor(trx, tenant, subject);
    if (earlier?.status === 'waiting') return earlier.id;
    const person = await findPerson(trx, tenant, subject, { stand_in: earlier?.id });
    if (!earlier && !(await isOnRecord(trx, tenant.id, person))) throw notFound('customer');

    const request = { id: earlier?.id ?? `erased-${randomBytes(10).toString('hex')}`, tenant_id: tenant.id };
    await trx('erasures')
      .insert({ ...request, subject_key: keyOf(trx, tenant, subject), status: 'waiting', person, requested_by: actor })
      .onConflict('id')
      .merge(['status', 'person', 'check_at']);
    await note(trx, request, 'requested', actor);
    return request.id;
  });

/** Postgres's code for a lock that was not had in time. */
const BUSY = '55P03';

/** Erases the person in one transaction, or stores what that waits for. */
export async function tryErasure(db: Db, id: string): Promise<void> {
  try {
    await db.transaction(async (trx) => {
      const request = await erasures(trx).where({ id, status: 'waiting' }).forNoKeyUpdate().first();
      if (!request?.person) return;
      // Sooner than a deadlock is looked for, so that it is the erasure that gives way, and never a till.
      await trx.raw("set local lock_timeout = '500ms'");
      await trx('erasures')
        .where({ id })
        .update(await attempt(trx, request, request.person));
    });
  } catch (error) {
    if ((error as { code?: string }).code !== BUSY) throw error;
  }
}

async function attempt(trx: Db, request: ErasureRow, last_found: Person) {
  const { id, tenant_id } = request;
  const known = await waitsOf(trx, tenant_id, last_found);
  if (known.length > 0) return { waits_for: asJson(trx, known) };

  const { subject, addresses } = last_found;
  const person = await findPerson(trx, await loadTenant(trx, tenant_id), subject, { stand_in: id, addresses });
  await lockPerson(trx, tenant_id, person);
  const waits = await waitsOf(trx, tenant_id, person);
  if (waits.length > 0) return { person, waits_for: asJson(trx, waits) };

  await erasePerson(trx, tenant_id, person, id);
  await note(trx, request, 'completed', 'system');
  return {
    status: 'erased' as const,
    person: null,
    waits_for: asJson(trx, []),
    erased_at: request.erased_at ?? new Date(),
  };
}

/** Each is left alone for longer the longer it has waited, up to a minute. */
export const leaseDueErasures = (db: Db, limit: number): Promise<{ id: string }[]> =>
  rowsOf(
    db,
    `update erasures set check_at = now() + least((now() - requested_at) / 20, interval '1min')
      where id in (select id from erasures where status = 'waiting' and check_at <= now()
                    order by check_at limit :limit for no key update skip locked)
     returning id`,
    { limit },
  );

/** Stops a request that waits, and lets the person be stored again. What has been erased stays so. */
export const withdrawErasure = (db: Db, tenant_id: string, id: string, actor: string): Promise<void> =>
  db.transaction(async (trx) => {
    const withdrawn = await trx('erasures')
      .where({ tenant_id, id })
      .whereNot({ status: 'withdrawn' })
      .update({ status: 'withdrawn', subject_key: null, person: null, waits_for: asJson(trx, []) });
    if (withdrawn === 0) return;
    await trx('tombstones').where({ tenant_id, erasure_id: id }).delete();
    await note(trx, { tenant_id, id }, 'withdrawn', actor);
  });
