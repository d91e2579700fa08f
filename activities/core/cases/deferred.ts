import { type Db, rowsOf, writeBehind } from '../../db/database.ts';

// A case that holds its own lock or an order's cannot wait for another case's. It leaves a row here instead, which
// commits with its own change.

export interface DeferredWork {
  position: number;
  tenant_id: string;
  /** One of some kind's `deferred`. */
  type: string;
  /** The id of a case or an order. */
  subject_id: string;
  amount_minor: number;
}

export const defer = (
  trx: Db,
  work: Pick<DeferredWork, 'tenant_id' | 'type' | 'subject_id'> & { amount_minor?: number },
): Promise<void> => writeBehind(trx('deferred_work').insert(work));

export const tenantsWithDueWork = (db: Db): Promise<string[]> =>
  db('deferred_work').whereRaw('due_at <= now()').distinct().pluck('tenant_id');

/** Whatever is taken and not finished is due again after ten seconds. */
export const takeDueWork = (db: Db, tenant_id: string, limit: number): Promise<DeferredWork[]> =>
  rowsOf(
    db,
    `update deferred_work set due_at = now() + interval '10s'
      where position in (select position from deferred_work where tenant_id = :tenant_id and due_at <= now()
                          order by due_at limit :limit for update skip locked)
     returning *`,
    { tenant_id, limit },
  );

/** Call it first in the transaction that does the work. False if another has done it. */
export const finishWork = async (trx: Db, { position }: DeferredWork): Promise<boolean> =>
  (await trx('deferred_work').where({ position }).delete()) > 0;
