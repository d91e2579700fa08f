import { referenceOf } from '../../../../policy/case-protocol.ts';
import type { Page } from '../../../../policy/contracts/common.ts';
import type { ParcelView, QuarantinedGoods, QuarantineFilter } from '../../../../policy/contracts/goods.ts';
import type { Staff } from '../../../../policy/contracts/staff.ts';
import { sortOut } from '../../../../policy/returns/arrival.ts';
import { requireCase } from '../../../core/cases/queries.ts';
import type { CaseRow } from '../../../core/cases/scope.ts';
import { rowsSeenBy } from '../../../core/cases/visibility.ts';
import { spellingsOfNumber } from '../../../core/retail/orders.ts';
import { productsBySku } from '../../../core/retail/products.ts';
import { concernsAbout, type ReturnedGoodsRow } from '../../../core/shop/returned-goods.ts';
import { type Db, readPage, rowsOf } from '../../../db/database.ts';
import { namedItems } from './named-items.ts';
import { outstanding } from './parcel.ts';
import { stateOf } from './state.ts';

const MOST_FOUND = 20;

/** The announced returns with goods to come, of the order that `code` leads to. A parcel turns up anywhere, so any location sees them. */
export async function findParcels(db: Db, tenant_id: string, code: string): Promise<ParcelView[]> {
  const rows = await rowsOf<CaseRow>(
    db,
    `select * from cases
      where tenant_id = :tenant_id and kind = 'return' and state ->> 'method' <> 'in_hand' and erased_at is null
        and order_id = any(array(
              select id from orders where tenant_id = :tenant_id and (id = any(:numbers) or receipt_number = any(:numbers))
              union select order_id from cases where tenant_id = :tenant_id and upper(right(id, 8)) = upper(:code)
              union select order_id from cases
                     where tenant_id = :tenant_id and state -> 'label' ->> 'tracking_number' = :code
              union select order_id from cases
                     where tenant_id = :tenant_id and state -> 'sent' ->> 'tracking_number' = :code))
      order by outcome is null desc, upper(right(id, 8)) = upper(:code) desc, position desc limit ${MOST_FOUND}`,
    { tenant_id, code, numbers: spellingsOfNumber(code) },
  );
  const parcels: ParcelView[] = [];
  for (const row of rows) {
    const { id: case_id, order_id } = row;
    const { method, counted, awaits_goods } = stateOf({ case: row });
    // What an open return expects does not come under one that has ended.
    const items = sortOut(
      outstanding({ case: row }),
      row.outcome === null ? [] : parcels.flatMap((open) => open.items),
    ).over;
    if (order_id === null || items.length === 0) continue;
    const names = await namedItems({ trx: db, case: row }, items);
    const products = await productsBySku(
      db,
      tenant_id,
      items.map(({ sku }) => sku),
    );
    parcels.push({
      case_id,
      reference: referenceOf(case_id),
      order_id,
      method,
      is_late: counted || (row.outcome !== null && (awaits_goods || row.outcome === 'cancelled')),
      items: items.map((item, index) => ({
        ...item,
        name: names[index]?.name ?? item.sku,
        barcode: products.get(item.sku)?.barcode ?? null,
      })),
    });
  }
  return parcels;
}

/** Oldest first. */
export async function listQuarantine(
  db: Db,
  staff: Staff,
  { limit, cursor, ...columns }: QuarantineFilter,
): Promise<Page<QuarantinedGoods>> {
  const waiting = rowsSeenBy(db, 'returned_goods', staff).where({
    ...columns,
    disposition: 'quarantine',
    released_as: null,
  });
  const page = await readPage<ReturnedGoodsRow>(waiting, { limit, cursor }, 'asc');
  const products = await productsBySku(
    db,
    staff.tenant_id,
    page.items.map(({ sku }) => sku),
  );
  const items = [];
  for (const row of page.items)
    items.push({
      ...row,
      reference: referenceOf(row.case_id),
      name: products.get(row.sku)?.name ?? row.sku,
      received_at: row.received_at.toISOString(),
      concerns: await concernsAbout(db, await requireCase(db, staff.tenant_id, row.case_id), row),
    });
  return { ...page, items };
}
