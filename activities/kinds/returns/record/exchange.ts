import { z } from 'zod';
import type { CaseEventOf } from '../../../../policy/contracts/events.ts';
import type { Payment } from '../../../../policy/contracts/retail.ts';
import type { Staff } from '../../../../policy/contracts/staff.ts';
import { claimDifference } from '../../../../policy/ledger/claims.ts';
import { goodsInWords } from '../../../../policy/messages/goods.ts';
import { type Phrase, phrase } from '../../../../policy/messages/render.ts';
import { formatMoney } from '../../../../policy/money.ts';
import { conflict, forbidden, refuseField, refuseFields } from '../../../../policy/refusal.ts';
import type { Exchange } from '../../../../policy/returns/contracts.ts';
import { hasRole, rolesThatMay, worksAt } from '../../../../policy/staff/permissions.ts';
import { after } from '../../../../policy/time.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { getRemedy, reserveRemedy } from '../../../core/ledger/remedies.ts';
import { markCustomerPresent, tellCustomer } from '../../../core/outbox/queue.ts';
import { settleWithGoods } from '../../../core/payments/amendments.ts';
import { refundedSinceAuthorised } from '../../../core/payments/held-payments.ts';
import { locationName } from '../../../core/retail/locations.ts';
import { awaitsAnswer } from '../../../core/shop/queue.ts';
import { endHolds, type HoldRow, liveHolds, lockStock, receiveHold } from '../../../core/shop/stock-holds.ts';
import { requestOf, stateOf, updateState } from './state.ts';

// What staff report about an exchange. Each takes effect as it is recorded, which is why no timer can overtake it.

export function exchangeOf(scope: CaseScope): Exchange {
  const exchange = stateOf(scope).exchange;
  if (!exchange) throw conflict('No goods are held for this case');
  return exchange;
}

export const noteOnExchange = (scope: CaseScope, patch: Partial<Exchange>): void =>
  updateState(scope, { exchange: { ...exchangeOf(scope), ...patch } });

export function differencePhrase(difference_minor: number): Phrase {
  if (difference_minor === 0) return phrase('difference_none', {});
  return phrase(difference_minor > 0 ? 'difference_due' : 'difference_back', {
    amount: { minor: Math.abs(difference_minor) },
  });
}

/** The placeholders that every message about the exchange may need. */
export async function exchangeParams(scope: CaseScope) {
  const { wanted, collect_location_id, price_difference_minor, hold_expires_at, collection_date } = exchangeOf(scope);
  return {
    goods: goodsInWords(wanted),
    store: await locationName(scope.trx, scope.tenant.id, collect_location_id),
    difference: [differencePhrase(price_difference_minor)],
    until: hold_expires_at === null ? '' : { at: hold_expires_at },
    date: collection_date === null ? '' : { date: collection_date },
  };
}

async function inTransit(scope: CaseScope, sku?: string | null): Promise<HoldRow[]> {
  const holds = await liveHolds(scope.trx, scope.case.id);
  const moving = holds.filter((hold) => hold.status === 'in_transit' && (!sku || hold.sku === sku));
  if (moving.length === 0) throw conflict(`${sku ?? 'Nothing'} is ${sku ? 'not ' : ''}in transit for this case`);
  return moving;
}

export async function markArrived(scope: CaseScope, staff: Staff | undefined, sku?: string | null): Promise<string> {
  const { collect_location_id } = exchangeOf(scope);
  if (staff && !worksAt(staff, collect_location_id))
    throw forbidden(`Only ${collect_location_id} can say that the goods have arrived there`);
  const holds = await inTransit(scope, sku);
  await lockStock(
    scope,
    holds.map((hold) => hold.sku),
  );
  for (const hold of holds) await receiveHold(scope, hold, collect_location_id);
  await showTransfers(scope);
  return `Arrived at ${collect_location_id}: ${holds.map((hold) => hold.sku).join(', ')}`;
}

/** Goods that should be in the collection store can turn out to be missing too. */
export async function markNotFound(
  scope: CaseScope,
  staff: Staff | undefined,
  { sku, location_id }: CaseEventOf<'not_found'>,
): Promise<string> {
  const named = (await liveHolds(scope.trx, scope.case.id)).filter(
    (hold) => hold.sku === (sku ?? hold.sku) && hold.location_id === (location_id ?? hold.location_id),
  );
  const own = named.filter((hold) => !staff || worksAt(staff, hold.location_id));
  const holds = own.length > 0 ? own : named;
  const moving = holds.filter(({ status }) => status === 'in_transit');
  const [missing, another] = moving.length > 0 ? moving : holds;
  if (!missing) throw conflict('No such goods are held for this case');
  if (another)
    throw refuseField(
      another.sku === missing.sku ? 'location_id' : 'sku',
      'several goods are held, so say which cannot be found',
    );
  await endHolds(scope, [missing], 'not_found');
  await sourceAgain(scope);
  return `${missing.qty} × ${missing.sku} not found at ${missing.location_id}`;
}

/** After a hold has been lost. Goods that are held ahead of a parcel have no exchange yet. */
export async function sourceAgain(scope: CaseScope): Promise<void> {
  if (!stateOf(scope).exchange) return;
  noteOnExchange(scope, { hold_expires_at: null });
  await showTransfers(scope);
}

export async function showTransfers(scope: CaseScope): Promise<void> {
  const moving = (await liveHolds(scope.trx, scope.case.id)).filter(({ status }) => status === 'in_transit');
  noteOnExchange(scope, { transfers: moving.map(({ sku, qty, source_id: from }) => ({ sku, qty, from })) });
}

async function readyHolds(scope: CaseScope): Promise<HoldRow[]> {
  const { wanted, hold_expires_at } = exchangeOf(scope);
  // A hold ends by the clock, even if no worker was there to run the timer.
  const has_ended = hold_expires_at !== null && new Date(hold_expires_at) < scope.now;
  const ready = (await liveHolds(scope.trx, scope.case.id)).filter(({ status }) => status === 'ready');
  if (has_ended || ready.length < wanted.length || (await awaitsAnswer(scope)))
    throw conflict('The goods are not ready for collection: they have not arrived, or their hold has ended');
  return ready;
}

export async function extendHold(scope: CaseScope, by = scope.tenant.policy.returns.hold_ttl): Promise<string> {
  await readyHolds(scope);
  const { hold_expires_at } = exchangeOf(scope);
  const ends_at =
    hold_expires_at === null ? after(scope.now, scope.tenant.policy.returns.hold_ttl) : new Date(hold_expires_at);
  noteOnExchange(scope, { hold_expires_at: after(ends_at, by).toISOString(), reminded: false });
  await tellCustomer(scope, phrase('exchange_ready', await exchangeParams(scope)));
  return `Extended the hold by ${by}`;
}

export async function markCollected(
  scope: CaseScope,
  staff: Staff | undefined,
  paid: Omit<Payment, 'amount_minor'> = { method: 'other' },
): Promise<string> {
  const { trx } = scope;
  const holds = await readyHolds(scope);
  const { remedy_id, price_difference_minor, difference_paid } = exchangeOf(scope);
  if (stateOf(scope).ships) {
    if (price_difference_minor <= 0 || difference_paid) throw conflict('No price difference is due on this case');
    noteOnExchange(scope, { difference_paid: paid });
    return `Collected ${formatMoney(price_difference_minor, scope.tenant.policy.currency)}`;
  }
  const remedy = await getRemedy(trx, remedy_id);
  const refunded_minor = await refundedSinceAuthorised(trx, remedy);
  if (refunded_minor > 0 && !(staff && hasRole(staff, rolesThatMay('mend_payments')))) {
    const refunded = formatMoney(refunded_minor, remedy.currency);
    throw conflict(
      `${refunded} of this order was refunded outside Makegood after the exchange was agreed. A supervisor must hand the goods over, or cancel`,
    );
  }

  await handOverGoods(scope, remedy, holds, paid);
  markCustomerPresent(scope);
  return `Collected${price_difference_minor > 0 ? `, with ${formatMoney(price_difference_minor, remedy.currency)} paid on top` : ''}`;
}

/** Settles the exchange with its held goods, and reserves any difference that we owe. */
export async function handOverGoods(
  scope: CaseScope,
  remedy: RemedyRow,
  holds: HoldRow[],
  paid: Omit<Payment, 'amount_minor'> = { method: 'other' },
): Promise<void> {
  const { trx, tenant } = scope;
  const { wanted, price_difference_minor } = exchangeOf(scope);
  await settleWithGoods(
    scope,
    remedy,
    wanted,
    price_difference_minor > 0 ? { ...paid, amount_minor: price_difference_minor } : null,
  );
  if (price_difference_minor < 0) {
    const ledger = await lockLedger(trx, tenant.id, remedy.order_id);
    const priced = claimDifference(ledger, -price_difference_minor, remedy.claim, tenant.policy);
    if ('problem' in priced) throw refuseFields([priced.problem]);
    noteOnExchange(scope, {
      difference_remedy_id: (
        await reserveRemedy(scope, ledger, {
          kind: requestOf(scope).gift ? 'store_credit' : 'refund',
          claim: priced.claim,
          owed: true,
        })
      ).id,
    });
  }
  await endHolds(scope, holds, 'taken');
  noteOnExchange(scope, { collected_at: scope.now.toISOString() });
}

/** `not found`: the goods must be sourced again. `in doubt`: the order was refunded elsewhere, so a person decides. */
export const collection = z.union([
  z.object({ ended: z.literal('collected'), difference_remedy_id: z.string().nullable() }),
  z.object({ ended: z.enum(['expired', 'not found']) }),
  z.object({ ended: z.literal('in doubt'), approval_id: z.string() }),
]);
export type Collection = z.infer<typeof collection>;
