import { formatMoney, sum } from '../../../policy/money.ts';
import { conflict } from '../../../policy/refusal.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import type { CaseScope } from '../cases/scope.ts';
import { type OutsideRefundRow, outsideRefundsOf, postOutsideRefunds } from '../ledger/outside-refunds.ts';
import { getRemedy } from '../ledger/remedies.ts';
import { holdOrderLock } from '../retail/orders.ts';
import { type AttemptRow, refreshRemedy, replaceAttempt, updateAttempt } from './attempts.ts';

// We owe €40, and staff refund those €40 in Stripe by hand. That outside refund then "covers" our remedy: the remedy
// counts as paid, and the ledger shows €40 refunded, not €80.

/** Settles each attempt that outside refunds cover in full, and returns those. An attempt on the card that was refunded is served first. */
export async function coverByOutsideRefunds(scope: CaseScope, attempts: AttemptRow[]): Promise<AttemptRow[]> {
  const own: AttemptRow[] = [];
  for (const attempt of attempts) {
    const spare = await spareRefunds(scope.trx, attempt);
    if (spare.some(({ payment_refs }) => payment_refs.includes(attempt.payment_ref ?? ''))) own.push(attempt);
  }

  const covered: AttemptRow[] = [];
  let found_minor = 0;
  for (const attempt of new Set([...own, ...attempts])) {
    const spare = await spareRefunds(scope.trx, attempt);
    found_minor = sum(spare.map(({ amount_minor, covers_minor }) => amount_minor - covers_minor));
    if (found_minor < attempt.amount_minor) continue;
    await cover(scope, attempt, spare);
    covered.push(attempt);
  }
  if (covered.length > 0) return covered;
  const money = (minor: number) => formatMoney(minor, scope.tenant.policy.currency);
  const owed = money(sum(attempts.map(({ amount_minor }) => amount_minor)));
  throw conflict(
    `Refunds made outside Makegood cover ${money(found_minor)} of ${owed}. Refund the rest at the provider first`,
  );
}

/** Takes the order's lock. A refund that names its own lines was for those, and covers nothing of ours. */
async function spareRefunds(trx: Db, { remedy_id }: AttemptRow): Promise<OutsideRefundRow[]> {
  const { tenant_id, order_id } = await getRemedy(trx, remedy_id);
  await holdOrderLock(trx, tenant_id, order_id);
  const refunds = await outsideRefundsOf(trx, tenant_id, order_id);
  return refunds.filter(({ status, goods, fits }) => status !== 'failed' && (goods === null || !fits));
}

async function cover(scope: CaseScope, attempt: AttemptRow, refunds: OutsideRefundRow[]): Promise<void> {
  const { trx } = scope;
  const covered_by: Record<string, number> = {};
  let wanted = attempt.amount_minor;
  for (const { id, amount_minor, covers_minor } of refunds) {
    const taken = Math.min(wanted, amount_minor - covers_minor);
    if (taken === 0) continue;
    await trx('outside_refunds').where({ id }).increment('covers_minor', taken);
    covered_by[id] = taken;
    wanted -= taken;
  }
  const remedy = await getRemedy(trx, attempt.remedy_id);
  const replacement = await replaceAttempt(scope, attempt, { method: attempt.method, paid_by: 'outside' });
  await updateAttempt(scope, remedy, replacement, { status: 'settled', covered_by });
  await postOutsideRefunds(trx, remedy.tenant_id, remedy.order_id);
  await refreshRemedy(scope, remedy);
}

/** Payments that count as settled by an outside refund that has since failed. */
export const uncoveredAttempts = (db: Db, tenant_id: string, order_id: string): Promise<AttemptRow[]> =>
  rowsOf(
    db,
    `select p.* from remedies r join payment_attempts p on p.remedy_id = r.id
      where r.tenant_id = :tenant_id and r.order_id = :order_id and p.status = 'settled'
        and exists (select from outside_refunds o
                     where o.id in (select jsonb_object_keys(p.covered_by)) and o.status = 'failed')`,
    { tenant_id, order_id },
  );

/** €40 was covered by refunds of €30 and €10, and the €10 failed. The €30 counts as new again, so a person sees it before we pay. */
export async function giveBackCover({ trx, now }: CaseScope, attempt: AttemptRow): Promise<void> {
  const { tenant_id, order_id } = await getRemedy(trx, attempt.remedy_id);
  await holdOrderLock(trx, tenant_id, order_id);
  for (const [id, taken] of Object.entries(attempt.covered_by ?? {}))
    await trx('outside_refunds')
      .where({ id })
      .update({ covers_minor: trx.raw('covers_minor - ?', [taken]), entered_at: now });
  await postOutsideRefunds(trx, tenant_id, order_id);
}
