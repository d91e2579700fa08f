import type { Reason } from '../../../../policy/approvals/reasons.ts';
import { bonusIn } from '../../../../policy/ledger/parts.ts';
import { roundedInPayment } from '../../../../policy/ledger/rounding.ts';
import { joinStoreCredit, plannedTenders } from '../../../../policy/ledger/tenders.ts';
import { sum } from '../../../../policy/money.ts';
import { refuseFields } from '../../../../policy/refusal.ts';
import type { Candidate, QuoteRequest, QuoteView } from '../../../../policy/returns/contracts.ts';
import { claimsDefect } from '../../../../policy/returns/defects.ts';
import { sharesOf } from '../../../../policy/returns/division.ts';
import { priceDifference, priceWanted, swapsOf } from '../../../../policy/returns/exchange.ts';
import { itemsOf, methodOf } from '../../../../policy/returns/items.ts';
import { isDefectOnTrust } from '../../../../policy/returns/terms.ts';
import type { Tenant } from '../../../../policy/tenant.ts';
import { readLedger } from '../../../core/ledger/accounts.ts';
import { readOpenLedger } from '../../../core/ledger/unconfirmed.ts';
import { requireLocation } from '../../../core/retail/locations.ts';
import { findOrder } from '../../../core/retail/orders.ts';
import { catchUpOnOrder, fetchSales, queriesFor } from '../../../core/shop/sales.ts';
import type { Db } from '../../../db/database.ts';
import { foresee, type Returning } from './facts.ts';
import { displaces, findSale, namedSales, priceReturn, requireReturnable } from './find-sale.ts';
import { exchangeProducts } from './open.ts';

/** What a return would come to now. It reserves nothing and opens no case. */
export async function quoteFor(
  db: Db,
  tenant: Tenant,
  request: QuoteRequest,
  asker: { id: string | null; is_agent?: boolean },
): Promise<QuoteView> {
  const zone = (await requireLocation(db, tenant.id, request.location_id)).time_zone ?? tenant.policy.time_zone;
  await catchUpOnOrder(db, tenant, request.order_id ?? request.receipt_number);
  const read = displaces(request) && !asker.is_agent ? readOpenLedger : readLedger;
  await requireReturnable(db, tenant, request, await namedSales(db, tenant, request), read);
  const skus = request.items.map(({ sku }) => sku);
  const incomplete = !(await fetchSales(db, tenant, queriesFor(tenant, request.lookup ?? {}, zone, skus)));
  const products = await exchangeProducts(db, tenant.id, request);

  const items = itemsOf(request);
  // Only the photos can tell whether a defect will need a person.
  const inspection = items.some(claimsDefect) && !isDefectOnTrust(request, tenant.policy) ? ['defect_inspection'] : [];
  const always = { currency: tenant.policy.currency, policy_version: tenant.policy_version };
  const asked = { wish: request, zone, announced_at: new Date() };
  const sale = await findSale(db, tenant, request, zone, { incomplete });
  if (!('order' in sale)) {
    const { candidates } = sale;
    const ahead = await reasonsOnCandidates(db, tenant, candidates, asked, asker);
    const reasons = [sale.reason.code, ...inspection, ...new Set(ahead.map(({ code }) => code))];
    const unpriced = {
      order_id: null,
      amount_minor: null,
      shipping_minor: 0,
      lines: [],
      tenders: [],
      price_difference_minor: null,
    };
    const no_terms = {
      fee_minor: 0,
      bonus_minor: 0,
      keep_item: false,
      withdrawal: false,
      awaits_goods: methodOf(request) !== 'in_hand',
    };
    return { ...always, ...unpriced, ...no_terms, route: 'approval', reasons, candidates };
  }

  const { order } = sale;
  const ledger = await read(db, tenant.id, order);
  const priced = await priceReturn(db, tenant, ledger, request);
  if ('problem' in priced) throw refuseFields([priced.problem]);
  const { claim, terms, withdrawal, awaits_goods, ...foreseen } = await foresee(
    db,
    tenant,
    { ...asked, order, claim: priced.claim },
    asker,
  );
  const reasons = [...inspection, ...foreseen.reasons.map(({ code }) => code)];
  const shares = sharesOf(claim, items).map((share) => ({
    ...share,
    claim: roundedInPayment(ledger, claim, share, tenant.policy),
  }));
  const exchanged = shares.find(({ kind }) => kind === 'exchange')?.claim;
  const swaps = swapsOf(items.filter(({ resolution }) => resolution === 'exchange'));
  return {
    ...always,
    route: reasons.length === 0 ? 'automatic' : 'approval',
    reasons,
    price_difference_minor: exchanged
      ? priceDifference(priceWanted(order, exchanged, swaps, products), exchanged)
      : null,
    order_id: order.id,
    candidates: [],
    amount_minor: sum(shares.map((share) => share.claim.amount_minor)),
    shipping_minor: claim.shipping_minor,
    lines: claim.lines,
    tenders: joinStoreCredit(shares.flatMap((share) => plannedTenders(share.kind, share.claim))),
    fee_minor: claim.fee_minor ?? 0,
    bonus_minor: bonusIn(claim),
    keep_item: terms.keep_item,
    awaits_goods,
    withdrawal,
  };
}

/** What else a supervisor would be asked, on any of the sales that it may have been. */
export async function reasonsOnCandidates(
  db: Db,
  tenant: Tenant,
  candidates: Candidate[],
  asked: Omit<Returning, 'order' | 'claim'>,
  asker: Parameters<typeof foresee>[3],
): Promise<Reason[]> {
  const reasons: Reason[] = [];
  for (const { order_id } of candidates) {
    const order = await findOrder(db, tenant.id, order_id);
    const priced = order && (await priceReturn(db, tenant, await readLedger(db, tenant.id, order), asked.wish));
    if (priced && 'claim' in priced)
      reasons.push(...(await foresee(db, tenant, { ...asked, order, claim: priced.claim }, asker)).reasons);
  }
  return reasons;
}
