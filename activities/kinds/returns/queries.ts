import { referenceOf } from '../../../policy/case-protocol.ts';
import type { DecisionInput } from '../../../policy/contracts/approvals.ts';
import type { CustomerCase } from '../../../policy/contracts/customer-page.ts';
import type { Order } from '../../../policy/contracts/retail.ts';
import type {
  PhotoCheck,
  ProductSearch,
  SaleSearch,
  SaleView,
  StockedProduct,
} from '../../../policy/contracts/till.ts';
import { stageOf } from '../../../policy/customer-page/stage.ts';
import { thousandthsLeft } from '../../../policy/ledger/accounts.ts';
import { fromThousandths } from '../../../policy/money.ts';
import { orderTotal, paidLines } from '../../../policy/orders/paid-lines.ts';
import { refuseField } from '../../../policy/refusal.ts';
import { judgePhotos } from '../../../policy/returns/photo-quality.ts';
import { productCodesIn } from '../../../policy/sweeps/label-code.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { boundOf } from '../../../policy/time.ts';
import { requireFiles } from '../../core/cases/files.ts';
import type { CustomerPart } from '../../core/cases/kind.ts';
import type { CaseRow, CaseScope } from '../../core/cases/scope.ts';
import { readLedger } from '../../core/ledger/accounts.ts';
import { readOpenLedger } from '../../core/ledger/unconfirmed.ts';
import { messagesOfCase } from '../../core/outbox/rows.ts';
import { customerIdsByContact } from '../../core/retail/customers.ts';
import { locationName } from '../../core/retail/locations.ts';
import { findOrder, ordersCalled, searchOrders } from '../../core/retail/orders.ts';
import { productsBySku } from '../../core/retail/products.ts';
import { stockOf } from '../../core/retail/stock.ts';
import { refreshStock } from '../../core/shop/stock.ts';
import { catchUpOnOrder, fetchSales, queriesFor } from '../../core/shop/sales.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import type { Db } from '../../db/database.ts';
import { qrCodeSvg } from '../../files/pdf/barcode.ts';
import { settleTerms } from './record/facts.ts';
import { priceReturn } from './record/find-sale.ts';
import { namedItems } from './record/named-items.ts';
import { saleAtTodaysPrices } from './record/no-sale.ts';
import { expectsParcel } from './record/parcel.ts';
import { measuredPhotos } from './record/photos.ts';
import { stateOf } from './record/state.ts';
import { announcedAt, wishOf } from './record/wish.ts';

const MOST_FOUND = 20;

/** Shows what was bought, to pick from. It proves nothing: the return's own search decides which sale it was. */
export async function findSales(db: Db, tenant_id: string, search: SaleSearch): Promise<SaleView[]> {
  const orders = await ordersFor(db, await loadTenant(db, tenant_id), search);
  const skus = orders.flatMap((order) => paidLines(order).map(({ sku }) => sku));
  const products = await productsBySku(db, tenant_id, [...new Set(skus)]);
  return Promise.all(
    orders.map(async (order) => {
      const ledger = await readOpenLedger(db, tenant_id, order);
      const lines = paidLines(order).map((line) => ({
        ...line,
        name: line.name || (products.get(line.sku)?.name ?? line.sku),
        barcode: products.get(line.sku)?.barcode ?? null,
        returnable_qty: fromThousandths(thousandthsLeft(ledger, line)),
      }));
      const { id: order_id, receipt_number = null, location_id, placed_at } = order;
      return { order_id, receipt_number, location_id, placed_at, lines };
    }),
  );
}

async function ordersFor(db: Db, tenant: Tenant, search: SaleSearch): Promise<Order[]> {
  const { number, email, phone, card_last_four, from, to } = search;
  if (number) {
    await catchUpOnOrder(db, tenant, number);
    return ordersCalled(db, tenant.id, number, MOST_FOUND);
  }
  const { time_zone, returns } = tenant.policy;
  if (card_last_four && !returns.search_by_card) throw refuseField('card_last_four', 'policy turns this search off');
  if (!(email ?? phone ?? card_last_four))
    throw refuseField('number', 'give it, or an email, a phone number or a card');
  await fetchSales(db, tenant, queriesFor(tenant, search, time_zone));
  const clues = {
    customer_ids: (email ?? phone) ? await customerIdsByContact(db, tenant, search) : undefined,
    card_last_four,
    from: from ? boundOf(from, time_zone, 'start') : undefined,
    to: to ? boundOf(to, time_zone, 'end') : undefined,
  };
  return searchOrders(db, tenant.id, clues, MOST_FOUND);
}

export async function findProducts(
  db: Db,
  tenant_id: string,
  { search, style_of }: ProductSearch,
): Promise<StockedProduct[]> {
  const query = db('products').where({ tenant_id });
  if (style_of) {
    const style = db('products').where({ tenant_id, sku: style_of }).select('style_id');
    void query.where((either) => void either.where({ sku: style_of }).orWhereIn('style_id', style));
  }
  if (search) {
    const is_scanned = '(lower(sku) = lower(:search) or sku = any(:codes) or barcode = any(:codes))';
    const codes = productCodesIn(search);
    void query
      .whereRaw(`(${is_scanned} or strpos(lower(name), lower(:search)) > 0)`, { search, codes })
      .orderByRaw(`${is_scanned} is true desc`, { search, codes });
  }
  const products = await query.orderBy(['name', 'size', 'sku']).limit(MOST_FOUND);
  await refreshStock(
    db,
    { id: tenant_id },
    products.map(({ sku }) => sku),
  );
  return Promise.all(
    products.map(async (product) => ({ ...product, locations: await stockOf(db, tenant_id, product.sku) })),
  );
}

/** The check that a defect's photos will meet, while the goods are still on the counter. */
export async function checkPhotos(
  db: Db,
  tenant_id: string,
  ids: string[],
  kept_photo_ids?: string[],
): Promise<PhotoCheck> {
  await requireFiles(db, tenant_id, 'photo_file_ids', ids, ['image']);
  const photos = await measuredPhotos(db, tenant_id, ids);
  return judgePhotos(photos, {
    kept_photo_ids,
    min_photos: (await loadTenant(db, tenant_id)).policy.returns.defect_photos,
  });
}

/** What the goods would be worth on the sale that an approver names. */
export async function priceOnSale(
  scope: CaseScope,
  order_id: string,
  resolution: DecisionInput['resolution'],
): Promise<number> {
  const { trx, tenant } = scope;
  const order = await findOrder(trx, tenant.id, order_id);
  if (!order) throw refuseField('order_id', 'there is no such sale');
  const wish = wishOf(scope, resolution);
  const priced = await priceReturn(trx, tenant, await readLedger(trx, tenant.id, order), wish);
  if ('problem' in priced) throw refuseField('order_id', priced.problem.cause);
  const returning = { order, claim: priced.claim, wish, announced_at: announcedAt(scope), zone: scope.time_zone };
  return (await settleTerms(trx, tenant, returning)).claim.amount_minor;
}

export const priceWithoutSale = async (scope: CaseScope): Promise<number> =>
  orderTotal(await saleAtTodaysPrices(scope));

export const supplierClaimsOf = (aCase: CaseRow): string[] =>
  aCase.kind === 'return' ? stateOf({ case: aCase }).supplier_claim_ids : [];

export async function viewReturnForCustomer(db: Db, row: CaseRow): Promise<CustomerPart> {
  const {
    replacement_proof_ref: proof,
    exchange,
    photo_request,
    label,
    slip_ref,
    method,
    sent,
    withdrawal,
    ships,
    counted,
  } = stateOf({ case: row });
  const documents: CustomerCase['documents'] = proof ? [{ id: proof, kind: 'proof', drop_off_by: null }] : [];
  // Whoever used the label of a return that was called off would get nothing for their goods.
  if (!counted && !['declined', 'cancelled'].includes(stageOf(row))) {
    if (label && method === 'post')
      documents.push({ id: label.file_id, kind: 'label', drop_off_by: label.drop_off_by });
    if (slip_ref) documents.push({ id: slip_ref, kind: 'slip', drop_off_by: null });
  }
  const part: CustomerPart = { documents, goods: await namedItems({ trx: db, case: row }) };
  if (row.outcome !== null) return part;
  part.refund_due_at = withdrawal?.refund_due_at ?? null;
  if (method !== 'in_hand' && expectsParcel({ case: row }))
    part.parcel = { method, qr_code: qrCodeSvg(referenceOf(row.id)), is_sent: sent !== null };
  if (photo_request) {
    const asking = (await messagesOfCase(db, row.id)).findLast(
      ({ template, status }) => template === 'photos_needed' && status !== 'dropped',
    );
    part.photos = { ...photo_request, needs: asking?.params['needs'] ?? '' };
  }
  if (exchange && !ships && (row.waiting_for === 'transfer' || row.waiting_for === 'collection')) {
    const { collect_location_id, collection_date: from, hold_expires_at: until, price_difference_minor } = exchange;
    const store = await locationName(db, row.tenant_id, collect_location_id);
    part.collection = { store, from, until, to_pay_minor: Math.max(0, price_difference_minor) };
  }
  return part;
}

export { findParcels, listQuarantine } from './record/receiving.ts';
