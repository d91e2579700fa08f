import type { Payment } from '../../../../policy/contracts/retail.ts';
import type { Ledger } from '../../../../policy/ledger/accounts.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { formatMoney, shareOf } from '../../../../policy/money.ts';
import { amountDue, paidLines } from '../../../../policy/orders/paid-lines.ts';
import type { Surcharge } from '../../../../policy/substitutions/contracts.ts';
import { taxWithin, unitsLeft } from '../../../../policy/substitutions/pricing.ts';
import { after } from '../../../../policy/time.ts';
import { linkProviderFor, type PaymentProvider } from '../../../connectors/capabilities/payments.ts';
import type { ApprovalRow } from '../../../core/cases/approval-rows.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { amendOrder } from '../../../core/payments/amendments.ts';
import { lockItsLedger, stateOf, updateState, wordsFor } from './state.ts';

// A dearer substitute's difference. The goods are already in the bag, so whatever is not charged falls to the store:
// the customer never pays more than they agreed to.

/** Books the difference once its approval has ended. Returns the payment link to make, if that is how it is charged. */
export async function bookSurcharge(
  scope: CaseScope,
  approval: ApprovalRow,
  providers: PaymentProvider[],
): Promise<string | null> {
  const { trx, tenant, now } = scope;
  const { surcharge } = stateOf(scope);
  if (!surcharge) return null;
  const ledger = await lockItsLedger(scope);
  const approved_minor = (approval.status === 'approved' && approval.approved_amount_minor) || 0;
  const amount_minor = isSupplied(scope, ledger) ? approved_minor : 0;
  const provider = surcharge.kind === 'extra_charge' && amount_minor > 0 && linkProviderFor(providers, ledger.order);
  if (!provider) {
    await bookWithoutLink(scope, amount_minor, { at_door: true });
    return null;
  }

  const id = `${approval.id}-link`;
  const expires_at = after(now, tenant.policy.payments.link_expires_after);
  const link = { id, tenant_id: tenant.id, case_id: scope.case.id, provider: provider.name, amount_minor, expires_at };
  await trx('payment_links').insert(link);
  await noteStatus(scope, 'awaiting_payment', amount_minor);
  return id;
}

/** False once any of the substitute has been refunded, cancelled or found missing in turn. */
export function isSupplied(scope: CaseScope, ledger: Ledger): boolean {
  const { surcharge, followed_by_case_id } = stateOf(scope);
  const line = paidLines(ledger.order).find(({ line_id }) => line_id === surcharge?.line_id);
  return (
    !!line &&
    unitsLeft(ledger, line.line_id) === line.qty &&
    ledger.order.status !== 'cancelled' &&
    !followed_by_case_id
  );
}

/** Adds it to what is due at the door, if `at_door` and the order has yet to get there. Otherwise the store bears it. */
export async function bookWithoutLink(scope: CaseScope, amount_minor: number, { at_door }: { at_door: boolean }) {
  const { surcharge } = stateOf(scope);
  if (!surcharge) return;
  const { order } = await lockItsLedger(scope);
  if (amount_minor > 0 && at_door && surcharge.kind === 'extra_charge' && order.status !== 'delivered') {
    await bookCharge(scope, { method: 'cash_on_delivery', amount_minor });
    const amounts = { amount: { minor: amount_minor }, due: { minor: amountDue(order) + amount_minor } };
    await tellCustomer(scope, phrase('substitution_charged', { ...wordsFor(scope), ...amounts }), { urgent: true });
    return;
  }
  await noteStatus(scope, amount_minor > 0 ? 'absorbed' : 'dropped', amount_minor);
  if (amount_minor > 0)
    await amendOrder(scope, order.id, { approval_id: surcharge.approval_id, absorbed_minor: amount_minor });
  if (surcharge.kind === 'extra_charge')
    await tellCustomer(scope, phrase('substitution_not_charged', wordsFor(scope)), { topic: 'money' });
}

/** Puts the payment on the order and into the substitute's price, so that a return gives it back. */
export async function bookCharge(scope: CaseScope, payment: Payment): Promise<void> {
  const { surcharge, substitute } = stateOf(scope);
  const { order } = await lockItsLedger(scope);
  const line = paidLines(order).find(({ line_id }) => line_id === surcharge?.line_id);
  if (!surcharge || !substitute || !line) throw new Error(`Case ${scope.case.id} has no substitute to charge for`);

  const { amount_minor } = payment;
  const { supplied_at: _, ...before } = line;
  const paid_minor = line.paid_minor + amount_minor;
  const unit_price_minor =
    line.unit_price_minor + shareOf(Math.max(0, substitute.price_delta_minor), amount_minor, surcharge.amount_minor);
  await noteStatus(scope, 'charged', amount_minor);
  await amendOrder(scope, order.id, {
    approval_id: surcharge.approval_id,
    payment,
    repriced: [{ ...before, unit_price_minor, paid_minor, tax_minor: taxWithin(paid_minor, line) }],
  });
}

async function noteStatus(scope: CaseScope, status: Surcharge['status'], amount_minor: number): Promise<void> {
  const { surcharge } = stateOf(scope);
  if (!surcharge) return;
  updateState(scope, { surcharge: { ...surcharge, status } });
  const amount = formatMoney(amount_minor || surcharge.amount_minor, scope.tenant.policy.currency);
  await audit(scope, {
    action: `surcharge.${status}`,
    summary: `${amount} price difference ${status.replace('_', ' ')}`,
    result: { approval_id: surcharge.approval_id, amount_minor },
  });
}
