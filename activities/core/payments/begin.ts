import { account } from '../../../policy/ledger/accounts.ts';
import { roundCash } from '../../../policy/ledger/rounding.ts';
import { PAID_BY, payoutMethod } from '../../../policy/ledger/tenders.ts';
import { formatMoney } from '../../../policy/money.ts';
import { paymentsOf } from '../../../policy/orders/paid-lines.ts';
import { type PaymentProvider, providerFor } from '../../connectors/capabilities/payments.ts';
import type { RemedyRow } from '../cases/remedy-row.ts';
import type { CaseScope } from '../cases/scope.ts';
import { lockLedger } from '../ledger/accounts.ts';
import { hasAuthority } from '../ledger/authority.ts';
import { getRemedy, narrowRemedy } from '../ledger/remedies.ts';
import { lockOrder } from '../retail/orders.ts';
import { holdIfInDoubt } from './held-payments.ts';
import { payWithoutProvider } from './own-payments.ts';

/** Stores one attempt per tender before any provider is called, and settles those that stay in our own books. */
export async function openAttempts(scope: CaseScope, reserved: RemedyRow, providers: PaymentProvider[]): Promise<void> {
  const { trx, tenant } = scope;
  const remedy = await roundedDown(scope, reserved);
  const [order, authorised] = await Promise.all([
    lockOrder(trx, tenant.id, remedy.order_id),
    hasAuthority(trx, remedy.id),
  ]);
  if (!order || remedy.kind === 'exchange' || !authorised) {
    throw Object.assign(new Error(`Remedy ${remedy.id} may not be paid`), { code: 'NO_AUTHORITY' });
  }
  const payments = new Map(paymentsOf(order).map((payment, index) => [account.payment(index), payment]));

  const attempts = remedy.claim.sources.map((source, index) => {
    const method = payoutMethod(remedy.kind, source);
    const payment = payments.get(source.account);
    const otherwise = PAID_BY[method] === 'books' ? 'books' : 'person';
    const paid_by =
      payment?.collected === false ? 'door' : (providerFor(providers, { order, payment, method })?.name ?? otherwise);
    return {
      id: `${remedy.id}-tender-${index + 1}`,
      tenant_id: tenant.id,
      case_id: remedy.case_id,
      remedy_id: remedy.id,
      account: source.account,
      method,
      amount_minor: source.amount_minor,
      paid_by,
      payment_ref: payment?.provider_ref ?? null,
      status: paid_by === 'person' ? ('awaiting_person' as const) : ('created' as const),
    };
  });
  const stored = attempts.length === 0 ? [] : await trx('payment_attempts').insert(attempts).returning('*');
  const held = await holdIfInDoubt(scope, remedy);
  const free = stored.filter(({ id }) => !held.some((attempt) => attempt.id === id));
  await payWithoutProvider(scope, held.length > 0 ? await getRemedy(trx, remedy.id) : remedy, free);
}

/** A fee or a lowering may have left cash off the tenant's step. */
async function roundedDown(scope: CaseScope, remedy: RemedyRow): Promise<RemedyRow> {
  const { trx, tenant } = scope;
  if (tenant.policy.payments.cash_step_minor === 1 || remedy.claim.sources.every(({ method }) => method !== 'cash'))
    return remedy;
  const claim = roundCash(await lockLedger(trx, tenant.id, remedy.order_id), remedy, tenant.policy, { reserved: true });
  if (claim === remedy.claim) return remedy;
  return narrowRemedy(scope, remedy, claim, `Rounded to ${formatMoney(claim.amount_minor, remedy.currency)}, for cash`);
}
