import { phrase } from '../../../policy/messages/render.ts';
import { sum } from '../../../policy/money.ts';
import { commonStateOf } from '../cases/record.ts';
import type { RemedyRow } from '../cases/remedy-row.ts';
import type { CaseScope } from '../cases/scope.ts';
import { lockLedger } from '../ledger/accounts.ts';
import { addCredit } from '../ledger/credit-accounts.ts';
import { customerIsPresent, tellStaff } from '../outbox/queue.ts';
import { assignTask } from '../outbox/tasks.ts';
import { customerIdsByContact } from '../retail/customers.ts';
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
    const credit_account_id = await addCredit(scope.trx, holder, attempt.id, attempt.amount_minor);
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
  const {
    trx,
    tenant,
    case: { contact },
  } = scope;
  if (commonStateOf(scope).gift) return null;
  const buyer_id = (await lockLedger(trx, tenant.id, order_id)).order.customer_id;
  if (!buyer_id || !(contact?.email || contact?.phone)) return buyer_id ?? null;
  return (await customerIdsByContact(trx, tenant, contact)).includes(buyer_id) ? buyer_id : null;
}
