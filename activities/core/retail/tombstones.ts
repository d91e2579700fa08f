import { type Db, rowsOf } from '../../db/database.ts';

// Whoever stores a customer or an order shares this lock, and an erasure ends by taking it alone. So a sync that races
// an erasure is either erased with the rest, or finds the tombstone.
const LOCK = "hashtextextended('tombstones ' || :tenant_id, 0)";

export async function shutOutSyncs(trx: Db, tenant_id: string): Promise<void> {
  await trx.raw(`select pg_advisory_xact_lock(${LOCK})`, { tenant_id });
}

interface Erased {
  /** The id that stands in for the customer's, if they were erased. */
  stand_in: string | null;
  /** Set if the order was erased, with whatever customer id that left it. */
  order: { customer_id: string | null } | null;
}

/** What erasures have to say about a customer, or an order, that is about to be stored. */
export async function erasedOf(
  trx: Db,
  tenant_id: string,
  customer_id: string | null,
  order_id: string | null = null,
): Promise<Erased> {
  // One trip, but two statements: only one that starts after the lock sees what its last holder stored.
  const [, [erased]] = await Promise.all([
    rowsOf(trx, `select pg_advisory_xact_lock_shared(${LOCK})`, { tenant_id }),
    rowsOf<Erased>(
      trx,
      `select coalesce(
                (select erasure_id from tombstones
                  where tenant_id = :tenant_id and key = (select tombstone_key(:tenant_id, :customer_id))),
                (select id from erasures where tenant_id = :tenant_id and id = :customer_id)) as stand_in,
              (select jsonb_build_object('customer_id', customer_id) from orders
                where tenant_id = :tenant_id and id = :order_id and erased_at is not null) as order`,
      { tenant_id, customer_id, order_id },
    ),
  ]);
  return erased ?? { stand_in: null, order: null };
}

export async function setTombstones(trx: Db, tenant_id: string, erasure_id: string, customer_ids: string[]) {
  await trx.raw(
    `insert into tombstones (tenant_id, key, erasure_id)
     select :tenant_id, tombstone_key(:tenant_id, id), :erasure_id from unnest(cast(:customer_ids as text[])) id
         on conflict do nothing`,
    { tenant_id, erasure_id, customer_ids },
  );
}
