import type { Report, Unit } from '../../../policy/contracts/reports.ts';
import { sum } from '../../../policy/money.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import { IS_RETURN, type Period } from './queries.ts';
import { ratio, reportOf } from './tables.ts';

const BY: Record<string, [label: string, unit: Unit]> = {
  product: ['Product', 'name'],
  size: ['Size', 'name'],
  supplier: ['Supplier', 'name'],
  reason: ['Reason', 'text'],
  channel: ['Channel', 'text'],
  store: ['Store', 'name'],
};

// One pass over the period's sales serves all six.
const RATES = `
  with sold as materialized (
    select o.id as order_id, l.line_id, l.sku, l.name, l.qty, o.document ->> 'channel' as channel, o.document ->> 'location_id' as store
      from orders o, jsonb_to_recordset(o.document -> 'lines') as l (line_id text, sku text, name text, qty numeric, kind text)
     where o.tenant_id = :tenant_id and o.placed_at between :from and :to and o.document ->> 'status' <> 'cancelled'
       and coalesce(l.kind, 'goods') = 'goods' and not starts_with(o.id, 'no-sale-')
       and (cast(:location_ids as text[]) is null or o.document ->> 'location_id' = any(:location_ids))),
  back as materialized (
    select sold.sku, sold.name, sold.channel, sold.store, l.qty,
           lower(coalesce((select item ->> 'reason' from jsonb_array_elements(c.request -> 'items') item
                            where item ->> 'sku' = l.sku and coalesce(item ->> 'line_id', l.line_id) = l.line_id
                            order by (item ->> 'resolution' = r.kind) is true desc limit 1),
                          c.request ->> 'reason', 'other')) as reason
      from remedies r join cases c on c.id = r.case_id
           cross join jsonb_to_recordset(r.claim -> 'lines') as l (line_id text, sku text, qty numeric)
           join sold on (sold.order_id, sold.line_id) = (r.order_id, l.line_id)
     where r.tenant_id = :tenant_id and r.created_at >= :from and r.status = 'settled' and ${IS_RETURN}),
  units as (
    select sku, channel, store, max(name) as name, sum(sold) as sold, sum(returned) as returned
      from (select sku, name, channel, store, qty as sold, 0 as returned from sold
            union all select sku, name, channel, store, 0, qty from back) both_ways group by 1, 2, 3)
  select d.by, coalesce(d.value, 'Unknown') as value, max(d.name) as name, sum(u.sold) as sold, sum(u.returned) as returned
    from units u left join products p on (p.tenant_id, p.sku) = (:tenant_id, u.sku),
         lateral (values ('product', u.sku, coalesce(p.name, u.name)), ('size', p.size, null), ('supplier', p.supplier_id, null),
                         ('channel', u.channel, null), ('store', u.store, null)) d (by, value, name)
   group by 1, 2
  union all
  select 'reason', reason, null, (select sum(sold) from units), sum(qty) from back group by 2
  order by returned desc, sold desc, value`;

interface Counted {
  by: string;
  value: string;
  name: string | null;
  sold: number;
  returned: number;
}

/** Past `most_rows`, the rest are put together. */
export async function returnRates(db: Db, period: Period, most_rows = Infinity): Promise<Report[]> {
  const all = await rowsOf<Counted>(db, RATES, { ...period });
  const units = (rows: Counted[], key: 'sold' | 'returned') => Number(sum(rows.map((row) => row[key])).toFixed(3));
  const sold = units(
    all.filter(({ by }) => by === 'channel'),
    'sold',
  );

  return Object.entries(BY).map(([dimension, column]) => {
    const rows = all.filter(({ by }) => by === dimension);
    const rest = rows.splice(most_rows);
    // Any sale could have come back for any reason.
    const rest_sold = dimension === 'reason' ? sold : units(rest, 'sold');
    if (rest.length > 0)
      rows.push({
        by: dimension,
        value: `${rest.length} more`,
        name: null,
        sold: rest_sold,
        returned: units(rest, 'returned'),
      });
    return reportOf(
      `returns_by_${dimension}`,
      {
        title: `Return rate by ${dimension}`,
        description: 'Of the units that were sold in this period, those that have come back so far',
        columns: {
          value: column,
          ...(dimension === 'product' && { name: ['Name', 'name'] }),
          sold: ['Sold', 'count'],
          returned: ['Returned', 'count'],
          rate: ['Rate', 'share'],
        },
        total: ({ returned }) => ({ sold, rate: ratio(returned, sold) }),
      },
      rows.map(({ by: _dimension, name, ...row }) => ({
        ...row,
        ...(dimension === 'product' && { name }),
        rate: ratio(row.returned, row.sold),
      })),
    );
  });
}
