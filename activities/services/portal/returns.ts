import { referenceOf } from '../../../policy/case-protocol.ts';
import type { PortalOrder, PortalQuote, PortalReturn, PortalWish } from '../../../policy/contracts/portal.ts';
import type { Order } from '../../../policy/contracts/retail.ts';
import { stageOf } from '../../../policy/customer-page/stage.ts';
import { thousandthsLeft } from '../../../policy/ledger/accounts.ts';
import { fromThousandths, shareOf, sum, toThousandths } from '../../../policy/money.ts';
import { paidLines } from '../../../policy/orders/paid-lines.ts';
import { conflict, notFound, refuseField } from '../../../policy/refusal.ts';
import {
  quoteRequest,
  type QuoteRequest,
  type Resolution,
  type ReturnMethod,
  returnRequest,
} from '../../../policy/returns/contracts.ts';
import { itemsOf } from '../../../policy/returns/items.ts';
import { returnsPolicyFor } from '../../../policy/returns/overrides.ts';
import { postalTerms } from '../../../policy/returns/terms.ts';
import { isWithinWithdrawal, mayBeWithdrawn } from '../../../policy/returns/withdrawal.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import type { Recorded } from '../../core/cases/events.ts';
import { caseIdFor } from '../../core/cases/open.ts';
import { findCase } from '../../core/cases/queries.ts';
import { readLedger } from '../../core/ledger/accounts.ts';
import { readOpenLedger } from '../../core/ledger/unconfirmed.ts';
import { returnLocationOf } from '../../core/parcels/labels.ts';
import { findOrder } from '../../core/retail/orders.ts';
import { productsBySku, variantsOf } from '../../core/retail/products.ts';
import { AVAILABLE } from '../../core/retail/stock.ts';
import { catchUpOnOrder } from '../../core/shop/sales.ts';
import { refreshStock } from '../../core/shop/stock.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import { hashOf } from '../../files/hashes.ts';
import { quoteFor } from '../../kinds/returns/commands.ts';
import { openRequested } from '../../kinds/returns/record/open.ts';
import { giftHash, type Visit } from './visits.ts';

async function orderOf(db: Db, { tenant, order_id }: Visit): Promise<Order> {
  const order = await findOrder(db, tenant.id, order_id);
  if (!order) throw notFound('order');
  return order;
}

const methodsFor = ({ channel }: Order): ReturnMethod[] => (channel === 'online' ? ['post', 'drop_off'] : ['drop_off']);

/** The other products of each style that can be had: from online stock for an online order, and else from anywhere. */
const sizesInStock = (db: Db, tenant_id: string, { channel }: Order, skus: string[]) =>
  rowsOf<{ of_sku: string; sku: string; name: string }>(
    db,
    `select own.sku as of_sku, other.sku,
            other.name || case when strpos(other.name, other.size) = 0 then ' (' || other.size || ')' else '' end as name
       from products own join products other
         on other.tenant_id = own.tenant_id and (other.style_id = own.style_id or other.sku = own.sku)
      where own.tenant_id = :tenant_id and own.sku = any(:skus)
        and exists (select from stock s join locations l on (l.tenant_id, l.id) = (s.tenant_id, s.location_id)
                     where (s.tenant_id, s.sku) = (other.tenant_id, other.sku) and ${AVAILABLE} >= 1
                       and (:channel = 'store' or l.kind <> 'store'))
      order by other.name, other.size`,
    { tenant_id, skus, channel },
  );

export async function viewPortalOrder(db: Db, visit: Visit): Promise<PortalOrder> {
  const { id: tenant_id, policy } = visit.tenant;
  await catchUpOnOrder(db, visit.tenant, visit.order_id);
  const order = await orderOf(db, visit);
  const gift = visit.gift_hash !== null;
  const sold = paidLines(order);
  const skus = sold.map(({ sku }) => sku);
  await refreshStock(
    db,
    visit.tenant,
    (await variantsOf(db, tenant_id, skus)).map(({ sku }) => sku),
  );
  const [ledger, products, sizes, cases] = await Promise.all([
    (gift ? readLedger : readOpenLedger)(db, tenant_id, order),
    productsBySku(db, tenant_id, skus),
    sizesInStock(db, tenant_id, order, skus),
    db('cases').where({ tenant_id, order_id: order.id, kind: 'return', erased_at: null }).orderBy('position'),
  ]);
  const in_period = !gift && isWithinWithdrawal(order, policy, new Date(), policy.time_zone);
  const lines = sold.map(({ line_id, sku, name, qty, paid_minor }) => {
    const category = products.get(sku)?.category ?? null;
    const may_withdraw = in_period && mayBeWithdrawn(policy, category);
    const offered = new Set([
      ...(may_withdraw ? (['refund'] as const) : []),
      ...returnsPolicyFor(policy, order.channel, category).resolutions,
    ]);
    const own_sizes = sizes.filter(({ of_sku }) => of_sku === sku);
    return {
      line_id,
      sku,
      name: name || (products.get(sku)?.name ?? sku),
      returnable_qty: fromThousandths(thousandthsLeft(ledger, { line_id, qty })),
      each_minor: gift ? null : shareOf(paid_minor, 1000, toThousandths(qty)),
      may_withdraw,
      resolutions: gift
        ? (['store_credit'] as Resolution[])
        : [...offered].filter((one) => one !== 'exchange' || own_sizes.length > 0),
      sizes: own_sizes,
    };
  });
  // A return with a contact of its own is somebody else's, such as a gift's recipient's.
  const own = cases.filter(
    (row) => !gift && row.customer_id === order.customer_id && !row.contact?.email && !row.contact?.phone,
  );
  return {
    number: order.receipt_number ?? order.id,
    gift,
    may_withdraw: lines.some((line) => line.may_withdraw),
    methods: methodsFor(order),
    photos_needed:
      policy.conversations.defective.refund_on === 'confirmation' && !gift ? 0 : policy.returns.defect_photos,
    lines,
    returns: own.map((row) => ({ reference: referenceOf(row.id), token: row.link_token, stage: stageOf(row) })),
  };
}

async function requestFor(db: Db, visit: Visit, { method, items }: PortalWish): Promise<QuoteRequest> {
  const order = await orderOf(db, visit);
  const gift = visit.gift_hash !== null;
  if (!methodsFor(order).includes(method)) throw refuseField('method', 'is not offered for this order');
  const sizes = await sizesInStock(
    db,
    visit.tenant.id,
    order,
    items.map(({ sku }) => sku),
  );
  for (const [index, { sku, resolution, exchange_sku }] of items.entries()) {
    if (gift && resolution !== 'store_credit')
      throw refuseField(`items.${index}.resolution`, 'a gift comes back for store credit');
    if (
      (resolution === 'exchange' || exchange_sku) &&
      !sizes.some((size) => size.of_sku === sku && size.sku === exchange_sku)
    )
      throw refuseField(`items.${index}.exchange_sku`, 'is not a size in stock');
  }
  return quoteRequest.parse({
    location_id: returnLocationOf(visit.tenant, order),
    order_id: order.id,
    method,
    gift,
    items,
  });
}

export async function quoteInPortal(db: Db, visit: Visit, wish: PortalWish): Promise<PortalQuote> {
  const request = await requestFor(db, visit, wish);
  const quoted = await quoteFor(db, visit.tenant, request, { id: null });
  const {
    tenders,
    shipping_minor,
    fee_minor,
    bonus_minor,
    price_difference_minor,
    keep_item,
    awaits_goods,
    withdrawal,
  } = quoted;
  const total = (as_credit: boolean) =>
    sum(tenders.flatMap(({ method, amount_minor }) => ((method === 'store_credit') === as_credit ? amount_minor : [])));
  const amounts = {
    refund_minor: total(false),
    store_credit_minor: total(true),
    shipping_minor,
    fee_minor,
    bonus_minor,
    price_difference_minor: price_difference_minor ?? 0,
  };
  return {
    amounts: request.gift ? null : amounts,
    has_fee: fee_minor > 0,
    keep_item,
    awaits_goods,
    pays_postage:
      wish.method === 'post' &&
      !keep_item &&
      postalTerms(itemsOf(request), visit.tenant.policy).label_paid_by === 'customer',
    is_reviewed: quoted.route === 'approval',
    withdrawal,
  };
}

/** Returns the token of the return's own page. The same `request_id` again gives the same return. */
export async function openInPortal(
  context: CommandContext,
  token: string,
  visit: Visit,
  asked: PortalReturn,
): Promise<Recorded> {
  const { db } = context;
  const { request_id, quote: seen, name, language, gift_email: email, fault_description, photo_file_ids } = asked;
  if ((email ? giftHash(token, email) : null) !== visit.gift_hash)
    throw refuseField('gift_email', 'is not the address that the code went to');
  const return_id = `portal:${hashOf([token, request_id])}`;
  try {
    if (hashOf(await quoteInPortal(db, visit, asked)) !== hashOf(seen))
      throw conflict('The amounts have changed since you saw them');
    const request = returnRequest.parse({
      ...(await requestFor(db, visit, asked)),
      return_id,
      fault_description,
      photo_file_ids,
      contact: { name, email, language },
    });
    return await openRequested(context, visit.tenant, { request, opened_by: null, state: { door: 'portal' } });
  } catch (error) {
    // The first press has taken the goods, perhaps while this one was being quoted.
    const earlier = await findCase(db, caseIdFor(visit.tenant.id, 'return', return_id));
    if (!earlier) throw error;
    return { case: earlier, notice: null };
  }
}
