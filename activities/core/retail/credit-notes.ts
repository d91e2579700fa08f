import type { CreditNoteLine, Order } from '../../../policy/contracts/retail.ts';
import { type Db, rowsOf, type Saved, upsert } from '../../db/database.ts';
import { erasedOf } from './tombstones.ts';

export async function saveCreditNoteLine(db: Db, tenant_id: string, line: CreditNoteLine): Promise<Saved> {
  const { credit_note_id, line_id, order_id, sku, qty, amount_minor, issued_at } = line;
  const customer_id =
    line.customer_id && ((await erasedOf(db, tenant_id, line.customer_id)).stand_in ?? line.customer_id);
  const values = { customer_id, order_id, sku, qty, amount_minor, issued_at: new Date(issued_at) };
  return upsert(db, 'credit_note_lines', { tenant_id, credit_note_id, line_id }, values);
}

const REFUND = 'refund-';

/** For a refund that stands under its sale's own number. `line_id` tells it from that sale's others. */
export async function saveRefundLine(db: Db, tenant_id: string, line: CreditNoteLine): Promise<Saved> {
  const { credit_note_id, sku, issued_at } = line;
  // An earlier import may have stored it by its place in the file.
  await db('credit_note_lines')
    .where({ tenant_id, credit_note_id, sku, issued_at: new Date(issued_at) })
    .whereRaw('not starts_with(line_id, ?)', [REFUND])
    .delete();
  return saveCreditNoteLine(db, tenant_id, { ...line, line_id: REFUND + line.line_id });
}

export const refundLinesOf = (db: Db, tenant_id: string, credit_note_id: string) =>
  db('credit_note_lines').where({ tenant_id, credit_note_id }).whereRaw('starts_with(line_id, ?)', [REFUND]);

/** A credit note that names no sale may belong to any earlier sale of that item to that customer. */
export async function creditNotesThatMayCover(
  db: Db,
  tenant_id: string,
  order: Order,
  skus: string[],
): Promise<string[]> {
  const rows = await rowsOf<{ credit_note_id: string }>(
    db,
    `select distinct credit_note_id from credit_note_lines
      where tenant_id = :tenant_id and sku = any(:skus)
        and (order_id = :order_id
             or order_id is null and customer_id is not distinct from :customer_id and issued_at >= :placed_at)
      order by 1 limit 10`,
    {
      tenant_id,
      skus,
      order_id: order.id,
      customer_id: order.customer_id ?? null,
      placed_at: new Date(order.placed_at),
    },
  );
  return rows.map((row) => row.credit_note_id);
}
