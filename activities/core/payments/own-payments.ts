import { phrase } from '../../../policy/messages/render.ts';
import { sum } from '../../../policy/money.ts';
import { speaksToBuyer } from '../books/notes.ts';
import type { RemedyRow } from '../cases/remedy-row.ts';
import type { CaseScope } from '../cases/scope.ts';
import { lockLedger } from '../ledger/accounts.ts';
import { addCredit } from '../ledger/credit-accounts.ts';
import { customerIsPresent, tellStaff } from '../outbox/queue.ts';
import { assignTask } from '../outbox/tasks.ts';
import { amendOrder } from './amendments.ts';
import { type AttemptRow, refreshRemedy, tellPayee, updateAttempt } from './attempts.ts';

/** Of these new attempts, settles those that stay in our own books, and asks staff for those that a person pays. */
export async function payWithoutProvider(scope: CaseScope, remedy: RemedyRow, attempts: AttemptRow[]): Promise<void> {
  const paidBy = (payer: string) => attempts.filter(({ paid_by }) => paid_by === payer);

  for (const attempt of paidBy('books')) {
    const kind = attempt.method === 'gift_card' ? ('gift_card' as const) : ('store_credit' as const);
    const holder = {
      kind,
      tenant_id: remedy.tenant_id,
      remedy_id: remedy.id,
      currency: remedy.currency,
      customer_id: await creditOwner(scope, remedy.order_id),
      gift_card: kind === 'gift_card' ? attempt.payment_ref : null,
    };
    const credit_account_id = await addCredit(scope.trx, holder, {
      key: attempt.id,
      amount_minor: attempt.amount_minor,
      at: scope.now,
    });
    await updateAttempt(scope, remedy, attempt, { status: 'settled', credit_account_id });
  }
  // Cash that has not been collected is not paid back: less is asked for at the door.
  for (const attempt of paidBy('door')) {
    await updateAttempt(scope, remedy, attempt, { status: 'settled' });
    await amendOrder(scope, remedy.order_id, { waived_minor: attempt.amount_minor });
  }
  await refreshRemedy(scope, remedy);

  const minor = sum(paidBy('person').map((attempt) => attempt.amount_minor));
  if (minor === 0) return;
  const payout = phrase('payout_needed', { amount: { minor }, order: remedy.order_id });
  if (customerIsPresent(scope)) {
    await tellStaff(scope, payout, { role: 'associate' });
    return;
  }
  await assignTask(scope, payout, { role: 'associate', about: paidBy('person')[0]?.id, done_on_case: true });
  await tellPayee(scope, remedy, phrase('payout_ready', { amount: { minor } }));
}

/** An account's code spends all of its balance, so anyone but the buyer who is to be told it gets a voucher instead. */
async function creditOwner(scope: CaseScope, order_id: string): Promise<string | null> {
  const { order } = await lockLedger(scope.trx, scope.tenant.id, order_id);
  return order.customer_id && (await speaksToBuyer(scope, order)) ? order.customer_id : null;
}
