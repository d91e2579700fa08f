import type { Policy } from '../contracts/policy.ts';
import type { Order } from '../contracts/retail.ts';
import { listedIn } from '../names.ts';
import { after, daysBetween, localDate } from '../time.ts';
import type { Withdrawal } from './contracts.ts';
import { withdrawalPolicy } from './settings.ts';

const EEA = 'AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IS IT LI LT LU LV MT NL NO PL PT RO SE SI SK'.split(' ');

export const isInEea = (locale: string): boolean => EEA.includes(locale.slice(-2));

const BY_LAW = withdrawalPolicy.parse({});

/** Null where shoppers have no right of withdrawal. */
export function withdrawalTerms({ returns: { withdrawal }, locale }: Policy): typeof BY_LAW | null {
  if (withdrawal === 'off') return null;
  return withdrawal ?? (isInEea(locale) ? BY_LAW : null);
}

export function mayBeWithdrawn(policy: Policy, category: string | null): boolean {
  const terms = withdrawalTerms(policy);
  return terms !== null && !(category !== null && listedIn(terms.excluded_categories)(category));
}

/** The period runs from delivery, so it has not ended for an order that is still on its way. */
export function isWithinWithdrawal(order: Order, policy: Policy, noticed_at: Date, zone: string): boolean {
  const terms = withdrawalTerms(policy);
  if (!terms || order.channel !== 'online' || order.status === 'cancelled') return false;
  if (order.status !== 'delivered') return true;
  const received_on = localDate(new Date(order.delivered_at ?? order.placed_at), zone);
  return daysBetween(received_on, localDate(noticed_at, zone)) <= terms.days;
}

export const withdrawalNoticed = (policy: Policy, noticed_at: Date): Withdrawal => ({
  noticed_at: noticed_at.toISOString(),
  refund_due_at: after(noticed_at, (withdrawalTerms(policy) ?? BY_LAW).refund_within).toISOString(),
});
