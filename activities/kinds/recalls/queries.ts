import type { Readable } from 'node:stream';
import { referenceOf } from '../../../policy/case-protocol.ts';
import { type FileFormat, listColumns } from '../../../policy/contracts/reports.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { LIMITS } from '../../../policy/limits.ts';
import { fromThousandths, sum, toThousandths } from '../../../policy/money.ts';
import type { RecalledSaleFilter, RecallView } from '../../../policy/recalls/contracts.ts';
import { refundInWords, TOLD_IN_WORDS } from '../../../policy/recalls/words.ts';
import { notFound } from '../../../policy/refusal.ts';
import { localDate } from '../../../policy/time.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import type { CaseRow } from '../../core/cases/scope.ts';
import { requireSeenCase } from '../../core/cases/visibility.ts';
import { findProduct } from '../../core/retail/products.ts';
import { stockOf } from '../../core/retail/stock.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import type { Db } from '../../db/database.ts';
import { type Sheet, spreadsheet } from '../../files/spreadsheet.ts';
import { listSales, totalsOf } from './record/sales.ts';
import { awaitsLift, shelvesOf } from './record/shelves.ts';
import { requestOf, stateOf } from './record/state.ts';

async function requireRecall(db: Db, staff: Staff, id: string): Promise<CaseRow> {
  const aCase = await requireSeenCase(db, staff, id);
  if (aCase.kind !== 'recall') throw notFound('recall');
  return aCase;
}

export async function viewRecall({ db }: CommandContext, staff: Staff, id: string): Promise<RecallView> {
  const of = { case: await requireRecall(db, staff, id) };
  const { sku, name, stopped_at, found_all } = stateOf(of);
  const stock = stopped_at
    ? (await shelvesOf(db, id)).map((shelf) => ({ ...shelf, must_count: shelf.pulled_qty === null }))
    : (await stockOf(db, staff.tenant_id, sku)).map((level) => ({ ...level, pulled_qty: null, must_count: false }));
  const supplier_id = (await findProduct(db, staff.tenant_id, sku))?.supplier_id ?? null;
  const pulled_qty = fromThousandths(sum(stock.map((shelf) => toThousandths(shelf.pulled_qty ?? 0))));
  return {
    ...requestOf(of),
    name,
    supplier_id,
    found_all,
    awaits_lift: awaitsLift(of),
    stock,
    pulled_qty,
    ...(await totalsOf(db, id)),
  };
}

export const viewRecalledSales = async ({ db }: CommandContext, staff: Staff, id: string, filter: RecalledSaleFilter) =>
  listSales(db, await requireRecall(db, staff, id), filter);

const COLUMNS = listColumns({
  what: ['What', 'text'],
  location_id: ['Location', 'name'],
  date: ['Date', 'date'],
  qty: ['Quantity', 'count'],
  order_id: ['Order', 'name'],
  lot: ['Lot', 'name'],
  customer_id: ['Customer', 'name'],
  customer_name: ['Name', 'name'],
  told: ['Warned', 'text'],
  refund: ['Refund', 'text'],
  refunded_minor: ['Refunded', 'money'],
});

/** A row for each floor's count, then one for each sale. */
export async function recallReport(
  { db }: CommandContext,
  staff: Staff,
  id: string,
  format: FileFormat,
): Promise<Readable> {
  const aCase = await requireRecall(db, staff, id);
  const { currency, time_zone } = (await loadTenant(db, staff.tenant_id)).policy;
  const lot = stateOf({ case: aCase }).batch_id;
  async function* rows() {
    for (const { location_id, pulled_qty: qty, pulled_at } of await shelvesOf(db, id))
      yield {
        what: qty === null ? 'Not counted yet' : 'Pulled',
        location_id,
        qty,
        lot,
        date: pulled_at && localDate(pulled_at, time_zone),
      };
    let cursor: string | undefined;
    do {
      const page = await listSales(db, aCase, { limit: LIMITS.page_size, cursor });
      for (const { uncertain, sold_on: date, told, refund, amount_minor, ...sale } of page.items) {
        const refunded_minor = refund === 'applied' ? amount_minor : null;
        yield {
          ...sale,
          what: 'Sold',
          date,
          lot: uncertain ? 'Not recorded' : lot,
          told: TOLD_IN_WORDS[told],
          refund: refundInWords(refund),
          refunded_minor,
        };
      }
      cursor = page.next_cursor ?? undefined;
    } while (cursor);
  }
  return spreadsheet(
    { title: `Recall ${referenceOf(id)}`, columns: COLUMNS, rows: rows() as Sheet['rows'] },
    format,
    currency,
  );
}
