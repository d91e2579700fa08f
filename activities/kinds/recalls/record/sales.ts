import type { Page } from '../../../../policy/contracts/common.ts';
import type { RecalledSale, RecalledSaleFilter, RecallView } from '../../../../policy/recalls/contracts.ts';
import type { CaseRow } from '../../../core/cases/scope.ts';
import { type Db, readPage, rowsOf } from '../../../db/database.ts';

const TOLD = `case when (fields ->> 'told_in_person')::boolean or m.status in ('sent', 'delivered') then 'told'
  when m.status = 'queued' or m.id is null and e.status in ('pending', 'expired') and e.approval_id is null then 'not_yet' else 'unreached' end`;

const SALES = `select e.position, e.entry_id, e.status as refund, ${TOLD} as told, f.*
  from case_entries e
  cross join jsonb_to_record(fields) as f (order_id text, location_id text, sold_on text, qty numeric, uncertain boolean, remedy_id text, amount_minor bigint)
  left join messages m on m.id = fields ->> 'notice_id'
 where e.case_id = :case_id`;

type Totals = Pick<
  RecallView,
  'sales' | 'units' | 'uncertain' | 'told' | 'unreached' | 'elsewhere' | 'refunded' | 'refunded_minor'
>;

export async function totalsOf(db: Db, case_id: string): Promise<Totals> {
  const [totals] = await rowsOf<Totals>(
    db,
    `select count(*) as sales, coalesce(sum(qty), 0) as units, count(*) filter (where uncertain) as uncertain,
            count(*) filter (where told = 'told') as told, count(*) filter (where told = 'unreached') as unreached,
            count(*) filter (where refund = 'elsewhere') as elsewhere, count(*) filter (where refund = 'applied') as refunded,
            coalesce(sum(amount_minor) filter (where refund = 'applied'), 0) as refunded_minor
       from (${SALES}) sales`,
    { case_id },
  );
  if (!totals) throw new Error('The totals have no row');
  return totals;
}

export function listSales(
  db: Db,
  { id: case_id, tenant_id }: CaseRow,
  { told, ...page }: RecalledSaleFilter,
): Promise<Page<RecalledSale>> {
  const sales = db.raw(
    `(select sales.*, o.customer_id, c.name as customer_name from (${SALES}) sales
        join orders o on o.tenant_id = :tenant_id and o.id = sales.order_id
        left join customers c on c.tenant_id = :tenant_id and c.id = o.customer_id) sales`,
    { case_id, tenant_id },
  );
  return readPage<RecalledSale & { position: number }>(db.from(sales).where(told ? { told } : {}), page, 'asc');
}
