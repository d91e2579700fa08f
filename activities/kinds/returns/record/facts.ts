import { inAgentsCase } from '../../../../policy/approvals/agents.ts';
import { withOutsideRefunds } from '../../../../policy/approvals/outside-refunds.ts';
import type { Order } from '../../../../policy/contracts/retail.ts';
import type { Claim } from '../../../../policy/ledger/claims.ts';
import { lessFee, takeUnits, valueOf, withBonus } from '../../../../policy/ledger/parts.ts';
import { roundedAsPaid } from '../../../../policy/ledger/rounding.ts';
import { unpricedOffers } from '../../../../policy/orders/offers.ts';
import type { ReturnTerms } from '../../../../policy/returns/contracts.ts';
import { decideReturn, type GoodsFacts, type ReturnFacts, windowStartsOn } from '../../../../policy/returns/decide.ts';
import { claimsDefect } from '../../../../policy/returns/defects.ts';
import {
  type Item,
  itemsOf,
  leadResolution,
  methodOf,
  type Wish,
  worstCondition,
} from '../../../../policy/returns/items.ts';
import { soldAs } from '../../../../policy/returns/overrides.ts';
import { type Announcement, awaitsGoods, returnTermsOf } from '../../../../policy/returns/terms.ts';
import { isWithinWithdrawal, mayBeWithdrawn } from '../../../../policy/returns/withdrawal.ts';
import type { Tenant } from '../../../../policy/tenant.ts';
import { before, localDate } from '../../../../policy/time.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import { readLedger } from '../../../core/ledger/accounts.ts';
import { moneyFacts } from '../../../core/ledger/authority.ts';
import { unexplainedRefunds } from '../../../core/ledger/doubts.ts';
import { creditNotesThatMayCover } from '../../../core/retail/credit-notes.ts';
import { productsBySku } from '../../../core/retail/products.ts';
import { type Db, rowsOf } from '../../../db/database.ts';

/** Goods that are to come back, priced on their sale. */
export interface Returning {
  order: Order;
  claim: Claim;
  wish: Wish;
  /** When the customer told us or came, which is not when a delayed workflow gets to it. */
  announced_at: Date;
  zone: string;
}

async function priorReturns(
  db: Db,
  tenant_id: string,
  { order: { customer_id }, announced_at }: Returning,
): Promise<number> {
  if (!customer_id) return 0;
  const [row] = await rowsOf<{ count: number }>(
    db,
    `select count(*) from cases
      where tenant_id = :tenant_id and customer_id = :customer_id and kind = 'return'
        and opened_at >= :since and opened_at < :announced_at and outcome is distinct from 'cancelled'`,
    { tenant_id, customer_id, announced_at, since: before(announced_at, '90d') },
  );
  return row?.count ?? 0;
}

/** A reason in the customer's own words may be personal, so only a code is a fact. */
const codeOf = (item: Item): string =>
  claimsDefect(item) ? 'defect' : /^[\w-]{1,40}$/.test(item.reason) ? item.reason : 'other';

/** A defect that nobody claimed was seen in the photos, which do not say of which item. */
export const faultyAmong = (items: readonly Item[]): Item[] =>
  items.some(claimsDefect) ? items.filter(claimsDefect) : [...items];

export async function announcementOf(
  db: Db,
  tenant: Tenant,
  returning: Returning,
  { defect = false } = {},
): Promise<Announcement> {
  const { order, claim, wish, announced_at, zone } = returning;
  const items = itemsOf(wish);
  const [products, prior_return_count_90d] = await Promise.all([
    productsBySku(
      db,
      tenant.id,
      items.map(({ sku }) => sku),
    ),
    priorReturns(db, tenant.id, returning),
  ]);
  const { taken } = takeUnits(claim.lines, items);
  const faulty = new Set(defect ? faultyAmong(items) : []);
  const gift_cards = new Set(order.lines.flatMap(({ kind, line_id }) => (kind === 'gift_card' ? line_id : [])));
  const in_doubt = unpricedOffers(order, claim);
  const parts = items.map((item, index) => ({
    ...(taken[index]?.some(({ line_id }) => in_doubt.has(line_id)) && { unpriced_offer: true }),
    ...(taken[index]?.some(({ line_id }) => gift_cards.has(line_id)) && { gift_card: true }),
    category: products.get(item.sku)?.category ?? null,
    reason: codeOf(item),
    condition: item.condition,
    resolution: item.resolution,
    value_minor: valueOf(taken[index] ?? []),
    defect: faulty.has(item),
  }));
  const withdrawal =
    !wish.gift &&
    isWithinWithdrawal(order, tenant.policy, announced_at, zone) &&
    parts.some(({ category, gift_card }) => !gift_card && mayBeWithdrawn(tenant.policy, category));
  return {
    channel: order.channel,
    method: methodOf(wish),
    parts,
    prior_return_count_90d,
    withdrawal,
    gift: Boolean(wish.gift),
  };
}

export interface ProposedReturn extends Returning {
  goods: Omit<GoodsFacts, 'condition'>;
  staff_id: string | null;
  remedy?: RemedyRow;
  began_as_exchange?: boolean;
  /** False for a return label, which moves no money. */
  pays?: boolean;
  /** What was settled when the goods were reserved. */
  settled?: Pick<ReturnFacts, 'terms' | 'withdrawal' | 'awaits_goods' | 'wear_judged_on_arrival'>;
}

/** The quote, the chat and the workflow all decide on what this gathers, so they cannot disagree. */
export async function returnFacts(db: Db, tenant: Tenant, proposed: ProposedReturn): Promise<ReturnFacts> {
  const { order, claim, wish, zone, goods, staff_id, remedy, began_as_exchange, pays = true } = proposed;
  const items = itemsOf(wish);
  const resolution = leadResolution(items);
  const money = {
    order_id: order.id,
    customer_id: wish.gift ? null : (order.customer_id ?? null),
    amount_minor: claim.amount_minor,
    refunds: pays && resolution !== 'exchange' ? claim : undefined,
    staff_id,
    remedy,
    began_as_exchange,
  };
  const [drawn, announcement, credit_note_ids] = await Promise.all([
    moneyFacts(db, tenant, money),
    announcementOf(db, tenant, proposed, goods),
    creditNotesThatMayCover(db, tenant.id, order, [...new Set(claim.lines.map((line) => line.sku))]),
  ]);
  return {
    ...drawn,
    ...announcement,
    ...soldAs(
      order,
      announcement.parts.map(({ category }) => category),
    ),
    ...proposed.settled,
    order_status: order.status,
    window_starts_on: windowStartsOn(order, claim, zone),
    returned_on: localDate(proposed.announced_at, zone),
    ...goods,
    condition: worstCondition(items),
    resolution,
    credit_note_ids,
  };
}

/** What the rule `return_terms` and the law make of these goods. `claim` has the bonus, and not yet the fee. */
export async function settleTerms(db: Db, tenant: Tenant, returning: Returning, agreed?: ReturnTerms | null) {
  const announcement = await announcementOf(db, tenant, returning);
  const terms = agreed ?? returnTermsOf(announcement, tenant.policy);
  const { withdrawal } = announcement;
  const awaits_goods = awaitsGoods(returning.wish, terms, tenant.policy);
  return {
    terms,
    withdrawal,
    awaits_goods,
    claim: agreed ? returning.claim : withBonus(returning.claim, terms.bonus_minor),
  };
}

/** What would be paid, and every reason to ask a person, should any claimed defect be confirmed. */
export async function foresee(
  db: Db,
  tenant: Tenant,
  returning: Returning,
  asker: { id: string | null; is_agent?: boolean },
) {
  const { claim: gross, ...settled } = await settleTerms(db, tenant, returning);
  const proposed = { kind: leadResolution(itemsOf(returning.wish)), claim: gross };
  const lessItsFee = (reserved: Claim) => lessFee(reserved, settled.terms.fee_minor);
  const claim = gross.sources.some(({ method }) => method === 'cash')
    ? roundedAsPaid(await readLedger(db, tenant.id, returning.order), proposed, tenant.policy, lessItsFee)
    : lessItsFee(gross);
  const goods = { defect: itemsOf(returning.wish).some(claimsDefect) };
  // A fee for goods that are awaited comes off when they are here.
  const facts = await returnFacts(db, tenant, {
    ...returning,
    claim: settled.awaits_goods ? gross : claim,
    goods,
    settled,
    staff_id: asker.id,
  });
  const by_policy = decideReturn(facts, tenant.policy);
  const { reasons } = asker.is_agent ? inAgentsCase(by_policy, claim.amount_minor) : by_policy;
  const refunded_minor = await unexplainedRefunds(db, { tenant_id: tenant.id, order_id: returning.order.id });
  return { ...settled, claim, reasons: withOutsideRefunds(reasons, refunded_minor, returning.order.currency) };
}
