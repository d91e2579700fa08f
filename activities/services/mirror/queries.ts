import { type Db, rowsOf } from '../../db/database.ts';

export const skusOfStyle = async (db: Db, tenant_id: string, style_id: string): Promise<string[]> =>
  db('products').where({ tenant_id, style_id }).pluck<string[]>('sku');

/** Once anything has been drawn on an order, its lines and payments must stay as they are. */
export async function hasLedger(db: Db, tenant_id: string, order_id: string): Promise<boolean> {
  const [row] = await rowsOf<{ found: boolean }>(
    db,
    `select exists (select from remedies where tenant_id = :tenant_id and order_id = :order_id)
         or exists (select from outside_refunds where tenant_id = :tenant_id and order_id = :order_id) as found`,
    { tenant_id, order_id },
  );
  return row?.found === true;
}

/** Settled refunds and store credit on the platform's orders of which we paid a part ourselves, and have not told it. */
export const remediesToRecord = (db: Db, tenant_id: string): Promise<{ id: string; their_id: string }[]> =>
  rowsOf(
    db,
    `select r.id, s.their_id from remedies r
       join platform_records s on (s.tenant_id, s.kind, s.our_id) = (r.tenant_id, 'order', r.order_id)
      where r.tenant_id = :tenant_id and r.status = 'settled' and r.kind in ('refund', 'store_credit')
        and exists (select from payment_attempts a
                     where a.remedy_id = r.id and a.status = 'settled' and a.paid_by in ('person', 'books'))
        and not exists (select from platform_writes w where (w.tenant_id, w.key) = (r.tenant_id, r.id) and w.applied)
      order by r.position limit 100`,
    { tenant_id },
  );
