import { phrase } from '../../../../policy/messages/render.ts';
import { formatMoney } from '../../../../policy/money.ts';
import { addUp, sortOut } from '../../../../policy/returns/arrival.ts';
import { getApproval } from '../../../core/cases/approval-rows.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { getRemedy, updateRemedy } from '../../../core/ledger/remedies.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { withdrawAuthorityIfInDoubt } from '../../../core/payments/held-payments.ts';
import { tellShop } from '../../../core/shop/queue.ts';
import { dispatchGoods, holdToShip, reshipment } from '../../../core/shop/reship.ts';
import { endHolds, type HoldRow, holdsOfCase, isLive, liveHolds } from '../../../core/shop/stock-holds.ts';
import { type Collection, exchangeOf, handOverGoods } from '../record/exchange.ts';
import { escalate } from './escalate.ts';

// An exchange whose new goods are sent to the customer.

/** Holds what is not held yet. False if there is too little, or a connected system has refused a hold. */
export async function holdForShipping(scope: CaseScope, goods: { sku: string; qty: number }[]): Promise<boolean> {
  const holds = await holdsOfCase(scope.trx, scope.case.id);
  const missing = addUp(sortOut(goods, holds.filter(isLive)).over);
  if (
    missing.some(({ sku }) => holds.some((hold) => hold.sku === sku && ['refused', 'not_found'].includes(hold.status)))
  )
    return false;
  return missing.length === 0 || 'holds' in (await holdToShip(scope, missing));
}

/** Null while the customer has a price difference to pay. */
export async function sendGoods(scope: CaseScope, holds: HoldRow[]): Promise<Collection | null> {
  const { trx, tenant } = scope;
  const { remedy_id, price_difference_minor, difference_paid } = exchangeOf(scope);
  const remedy = await getRemedy(trx, remedy_id);
  if (remedy.approval_id !== null && (await getApproval(trx, remedy.approval_id)).status === 'rejected') {
    // It was made good in another way, so it ends as a return that pays nothing.
    await endHolds(scope, holds, 'released');
    await updateRemedy(trx, remedy, { kind: 'refund' });
    const paid = formatMoney(price_difference_minor, remedy.currency);
    if (difference_paid) await assignTask(scope, phrase('difference_to_give_back', { paid }), { role: 'specialist' });
    return { ended: 'collected', difference_remedy_id: null };
  }
  if (await withdrawAuthorityIfInDoubt(trx, remedy)) {
    const owed = await updateRemedy(trx, remedy, { owed: true });
    return {
      ended: 'in doubt',
      approval_id: await escalate(scope, { subject: 'remedy', reasons: [], remedy: owed, brief: { resolutions: [] } }),
    };
  }
  if (price_difference_minor > 0 && !difference_paid) return null;

  const { order } = await lockLedger(trx, tenant.id, remedy.order_id);
  await tellShop(scope, [reshipment(order, holds)]);
  await dispatchGoods(scope, order.id, holds);
  await handOverGoods(scope, remedy, holds, difference_paid);
  return { ended: 'collected', difference_remedy_id: exchangeOf(scope).difference_remedy_id };
}

/** We cannot charge a customer, so a person does, and the goods stay held until then. */
export async function askForDifference(scope: CaseScope): Promise<void> {
  const about = { order: scope.case.order_id ?? '', amount: { minor: exchangeOf(scope).price_difference_minor } };
  await assignTask(scope, phrase('collect_difference', about), {
    role: 'specialist',
    about: (await liveHolds(scope.trx, scope.case.id))[0]?.id,
  });
  await tellCustomer(scope, phrase('write_awaits_collection', about));
}
