import type { Reason } from '../../../../policy/approvals/reasons.ts';
import { referenceOf } from '../../../../policy/case-protocol.ts';
import type { ReceiptReading } from '../../../../policy/contracts/model.ts';
import type { Order } from '../../../../policy/contracts/retail.ts';
import type { Ledger } from '../../../../policy/ledger/accounts.ts';
import type { Priced } from '../../../../policy/ledger/claims.ts';
import { paidLines } from '../../../../policy/orders/paid-lines.ts';
import { refuseField, refuseFields } from '../../../../policy/refusal.ts';
import type { Candidate, Lookup, QuoteRequest } from '../../../../policy/returns/contracts.ts';
import { itemsOf, methodOf, type Wish, wishProblem } from '../../../../policy/returns/items.ts';
import { matchSale, type SaleMatch, type SearchFacts } from '../../../../policy/returns/match-sale.ts';
import { receiptFitsSale } from '../../../../policy/returns/receipt.ts';
import type { Tenant } from '../../../../policy/tenant.ts';
import { boundOf } from '../../../../policy/time.ts';
import { readLedger } from '../../../core/ledger/accounts.ts';
import { priceItems } from '../../../core/ledger/pricing.ts';
import { customerIdsByContact } from '../../../core/retail/customers.ts';
import { ordersCalled, type OrderSearch, searchOrders } from '../../../core/retail/orders.ts';
import type { Db } from '../../../db/database.ts';

const MOST_SEARCHED = 100;
const MOST_CANDIDATES = 20;

export type FoundSale = { tried: string[]; search?: SearchFacts } & (
  | { order: Order; by_receipt: boolean }
  | { candidates: Candidate[]; reason: Reason }
);

export const priceReturn = (db: Db, tenant: Tenant, ledger: Ledger, wish: Wish): Promise<Priced> =>
  priceItems(db, tenant, ledger, wish.items, {
    with_shipping: !wish.gift && itemsOf(wish).every(({ resolution }) => resolution !== 'exchange'),
  });

/** A gift that is only announced has no better claim than another. */
export const displaces = (wish: Wish): boolean => !wish.gift || methodOf(wish) === 'in_hand';

const hasClues = (lookup: Lookup | null | undefined): lookup is Lookup => Object.values(lookup ?? {}).some(Boolean);

/** The sales that the request names outright. */
export async function namedSales(db: Db, tenant: Tenant, { order_id, receipt_number }: QuoteRequest): Promise<Order[]> {
  const named = order_id ? await ordersCalled(db, tenant.id, order_id, MOST_SEARCHED) : [];
  if (named.length > 0 || !receipt_number) return named;
  const found = await searchOrders(db, tenant.id, { reference: receipt_number }, MOST_SEARCHED);
  const on_receipt = found.filter((order) => order.receipt_number === receipt_number);
  return on_receipt.length > 0 ? on_receipt : found;
}

/** Refuses what no search could mend: a named sale that does not exist, or does not have these goods to give back. */
export async function requireReturnable(
  db: Db,
  tenant: Tenant,
  request: QuoteRequest & { receipt_file_ids?: string[] },
  named: Order[],
  read: typeof readLedger,
): Promise<void> {
  const problem = wishProblem(request);
  if (problem) throw refuseFields([problem]);
  const { from, to } = request.lookup ?? {};
  const zone = tenant.policy.time_zone;
  if (from && to && boundOf(from, zone, 'start') > boundOf(to, zone, 'end'))
    throw refuseField('lookup.to', 'is before lookup.from');

  const [order, another] = named;
  if (order && !another) {
    const priced = await priceReturn(db, tenant, await read(db, tenant.id, order), request);
    if ('problem' in priced)
      throw refuseField(priced.problem.field, priced.problem.cause + (await announcedHint(db, tenant.id, order.id)));
  }
  if (order || hasClues(request.lookup) || request.receipt_file_ids?.length) return;
  if (request.order_id) throw refuseField('order_id', 'no sale has this id or receipt number', 'not_found');
  if (request.receipt_number) throw refuseField('receipt_number', 'no sale has this receipt number', 'not_found');
  throw refuseField('order_id', 'give an order_id, a receipt_number, or a lookup with something to search by');
}

/** The sales that a receipt, as a model read it, points at; `proven` if one of them bears the reading out. */
async function salesOnReceipt(db: Db, tenant: Tenant, request: QuoteRequest, zone: string, reading: ReceiptReading) {
  const { order_id, receipt_number } = reading;
  const orders = await namedSales(db, tenant, { ...request, order_id: order_id ?? receipt_number, receipt_number });
  const holding = orders.filter((order) =>
    request.items.every((item) => paidLines(order).some(({ sku }) => sku === item.sku)),
  );
  const fitting = holding.filter((order) => receiptFitsSale(reading, order, zone));
  return { proven: fitting.length === 1 ? fitting[0] : undefined, unproven: holding };
}

/** The named sale, or the one on the receipt, or else one search of every store and the webshop. */
export async function findSale(
  db: Db,
  tenant: Tenant,
  request: QuoteRequest,
  zone: string,
  { reading = null as ReceiptReading | null, incomplete = false } = {},
): Promise<FoundSale> {
  const named = await namedSales(db, tenant, request);
  const [only, another] = named;
  if (only && !another)
    return { order: only, by_receipt: true, tried: ['Found the sale by its order id or receipt number'] };

  const receipt = reading?.legible ? await salesOnReceipt(db, tenant, request, zone, reading) : undefined;
  if (receipt?.proven)
    return { order: receipt.proven, by_receipt: true, tried: ['Read the receipt, and it agrees with the sale'] };

  const tried: string[] = [];
  if (request.order_id || request.receipt_number)
    tried.push(`${named.length} sales have that order id or receipt number`);
  if (reading)
    tried.push(reading.legible ? 'Read the receipt, but no sale bears it out' : 'The receipt is not legible');
  if (incomplete) tried.push('The sales system did not answer in full, so there may be other sales');
  const lookup = cluesToSearchBy(request, reading);
  return searchSales(db, tenant, request, {
    lookup,
    zone,
    named,
    suggested: receipt?.unproven ?? [],
    tried,
    incomplete,
  });
}

export const cluesToSearchBy = ({ lookup }: QuoteRequest, reading: ReceiptReading | null): Lookup =>
  hasClues(lookup) ? lookup : { card_last_four: reading?.card_last_four, from: reading?.date, to: reading?.date };

interface Search {
  lookup: Lookup;
  zone: string;
  /** Sales that share the receipt number given. They leave nothing to search for. */
  named: Order[];
  /** Sales to put before a supervisor, though they may fit no clue. */
  suggested: Order[];
  /** A connected sales system may hold sales that we lack. */
  incomplete: boolean;
  tried: string[];
}

async function searchSales(
  db: Db,
  tenant: Tenant,
  request: QuoteRequest,
  { lookup, zone, named, suggested, tried, incomplete }: Search,
): Promise<FoundSale> {
  const card_last_four = (tenant.policy.returns.search_by_card && lookup.card_last_four) || undefined;
  if (lookup.card_last_four && !card_last_four) tried.push('Did not search by card, which policy turns off');
  const gave_person = Boolean(lookup.customer_id || lookup.email || lookup.phone);
  const customer_ids = [
    ...(await customerIdsByContact(db, tenant, lookup)),
    ...(lookup.customer_id ? [lookup.customer_id] : []),
  ];

  const within: OrderSearch = {
    skus: request.items.map((item) => item.sku),
    from: lookup.from ? boundOf(lookup.from, zone, 'start') : undefined,
    to: lookup.to ? boundOf(lookup.to, zone, 'end') : undefined,
  };
  const searches: OrderSearch[] = [];
  if (gave_person) searches.push({ ...within, customer_ids });
  if (card_last_four) searches.push({ ...within, card_last_four });
  if (searches.length === 0 && (within.from || within.to)) searches.push(within);

  const orders = new Map([...named, ...suggested].map((order) => [order.id, order]));
  let cut_short = incomplete || named.length === MOST_SEARCHED;
  for (const search of named.length > 0 ? [] : searches) {
    const found = await searchOrders(db, tenant.id, search, MOST_SEARCHED);
    for (const order of found) orders.set(order.id, order);
    cut_short ||= found.length === MOST_SEARCHED && !(search.card_last_four && gave_person);
  }

  const returnable = new Map<string, { order: Order; amount_minor: number }>();
  for (const order of orders.values()) {
    const priced = await priceReturn(db, tenant, await readLedger(db, tenant.id, order), request);
    if ('claim' in priced) returnable.set(order.id, { order, amount_minor: priced.claim.amount_minor });
  }
  if (named.length === 0 && searches.length > 0) {
    tried.push(`Searched every store and the webshop by ${cluesOf(lookup, card_last_four)}`);
  }
  tried.push(`Sales that hold these goods: ${orders.size}. With enough left to return: ${returnable.size}`);

  const matches = [...returnable.values()].map(({ order }): SaleMatch => ({
    order_id: order.id,
    cancelled: order.status === 'cancelled',
    fits_receipt: named.length > 0,
    fits_person: order.customer_id != null && customer_ids.includes(order.customer_id),
    fits_card:
      card_last_four !== undefined && order.payments.some((payment) => payment.card_last_four === card_last_four),
  }));
  const search = { gave_person, gave_card: card_last_four !== undefined, cut_short, matches };
  const verdict = matchSale(search);
  const sales = ('order_id' in verdict ? [verdict.order_id] : verdict.candidate_ids).flatMap(
    (id) => returnable.get(id) ?? [],
  );
  if ('reason' in verdict) {
    const candidates = sales
      .slice(0, MOST_CANDIDATES)
      .map(({ order: { id, location_id, placed_at }, amount_minor }) => ({
        order_id: id,
        location_id,
        placed_at,
        amount_minor,
      }));
    return { tried, search, candidates, reason: verdict.reason };
  }
  const [sale] = sales;
  if (!sale) throw new Error('The matched sale is not among those searched');
  return { tried, search, order: sale.order, by_receipt: named.length > 0 };
}

function cluesOf({ customer_id, email, phone, from, to }: Lookup, card: string | undefined): string {
  const clues = Object.entries({ customer: customer_id, email, phone, card, dates: from ?? to });
  return new Intl.ListFormat('en').format(clues.flatMap(([clue, given]) => (given ? [clue] : [])));
}

/** The goods may be on the counter because their return was announced elsewhere. */
async function announcedHint(db: Db, tenant_id: string, order_id: string): Promise<string> {
  const announced = await db('cases')
    .where({ tenant_id, order_id, kind: 'return' })
    .whereRaw("outcome is null and state ->> 'method' <> 'in_hand' and state ->> 'counted' = 'false'")
    .first('id');
  return announced
    ? `. Return ${referenceOf(announced.id)} expects goods of this order: scan that, or send it \`arrived\``
    : '';
}
