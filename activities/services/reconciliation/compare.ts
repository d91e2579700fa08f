import type { DifferenceKind } from '../../../policy/contracts/reconciliation.ts';
import { contradictions } from '../../../policy/ledger/differences.ts';
import type { ProviderRefund } from '../../../policy/ledger/provider-refunds.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { before } from '../../../policy/time.ts';
import { codeOf } from '../../connectors/capabilities/messaging.ts';
import type { PaymentProvider } from '../../connectors/capabilities/payments.ts';
import type { OutsideRefundRow } from '../../core/ledger/outside-refunds.ts';
import { getRemedy } from '../../core/ledger/remedies.ts';
import { type AttemptRow, getAttempt, refundRequestOf } from '../../core/payments/attempts.ts';
import { recordDifference } from '../../core/payments/differences.ts';
import { type Heard, recheckFailed, takeRefundNews } from '../../core/payments/refund-news.ts';
import { reportProgress } from '../../core/steps/heartbeat.ts';
import { type Db, rowsOf } from '../../db/database.ts';

/**
 * Compares a period's refunds both ways, and returns how many there were. What the provider says is taken as news, as
 * its webhook would have been. Safe to repeat, and to run while refunds are being made.
 */
export async function compareRefunds(db: Db, tenant: Tenant, provider: PaymentProvider): Promise<number> {
  const { id: tenant_id, policy } = tenant;
  const since = before(new Date(), policy.payments.reconcile_period);
  // Read before the provider's list, so that whatever these say had happened by the time of that list.
  const ours = new Map((await attemptsSince(db, tenant_id, provider.name, since)).map((row) => [row.id, row]));
  const unmatched = new Map(ours);
  const comparison = { db, tenant_id, provider: provider.name, ours };
  let compared = 0;

  for await (const refund of provider.listRefunds?.({ tenant_id, since }) ?? []) {
    reportProgress(`${compared} compared`);
    const attempt = ours.get(refund.key ?? '');
    const same = attempt?.provider_ref === refund.provider_ref;
    if (same) unmatched.delete(attempt.id);
    const agrees = same && attempt.status === refund.status && contradictions(attempt, refund).length === 0;
    if (agrees || (await takeIn(comparison, refund, unmatched))) compared++;
  }

  for (const attempt of [...unmatched.values()].filter(({ status }) => status === 'settled' || status === 'pending')) {
    reportProgress(`${compared} compared`);
    const request = await refundRequestOf(db, attempt);
    const found = await provider.findRefund(request).catch(outOfSight);
    if (found === undefined) continue;
    const provider_ref = found?.provider_ref ?? attempt.provider_ref;
    if (found && provider_ref) await takeIn(comparison, { ...request, ...found, provider_ref, payment_refs: [] });
    else await reportOurs(db, attempt, 'missing_at_provider');
    compared++;
  }
  // A list has shown these already.
  for (const attempt of provider.listRefunds ? [] : ours.values()) {
    if (attempt.status !== 'failed' || attempt.calls === 0) continue;
    reportProgress('Asking about failed refunds');
    await recheckFailed(db, provider, attempt, (trx, heard) => reportKeyed(trx, heard, attempt));
  }
  await reportOutsideRefunds(db, tenant_id, provider.name);
  return compared;
}

/** A platform may hide an old order, as Shopify does after 60 days. Its refunds were compared on each day until then. */
function outOfSight(error: unknown): undefined {
  if (codeOf(error) !== 'ORDER_NOT_VISIBLE') throw error;
}

type Entered = AttemptRow & { currency: string };

const attemptsSince = (db: Db, tenant_id: string, paid_by: string, since: Date): Promise<Entered[]> =>
  rowsOf(
    db,
    `select p.*, r.currency from payment_attempts p join remedies r on r.id = p.remedy_id
      where p.tenant_id = :tenant_id and p.paid_by = :paid_by and (p.created_at >= :since or p.status = 'pending')`,
    { tenant_id, paid_by, since },
  );

interface Comparing {
  db: Db;
  tenant_id: string;
  provider: string;
  /** Our attempts as they stood before the provider was read. */
  ours: ReadonlyMap<string, Entered>;
}

/** The news and the difference that it shows commit together. False for another tenant's refund. */
async function takeIn(
  { db, tenant_id, provider, ours }: Comparing,
  refund: ProviderRefund,
  unmatched?: Map<string, Entered>,
): Promise<boolean> {
  const keyed = ours.get(refund.key ?? '');
  const given_up = keyed?.status === 'failed' ? [keyed.id] : [];
  async function alongside(trx: Db, heard: Heard): Promise<void> {
    if (heard.whose === 'ours') {
      const { currency } = await getRemedy(trx, heard.attempt.remedy_id);
      const attempt = { ...heard.attempt, currency };
      // A webhook may have overtaken the list, so a contradiction must hold both before and after it was read.
      const earlier = contradictions(ours.get(attempt.id) ?? attempt, refund);
      for (const kind of contradictions(attempt, refund))
        if (earlier.includes(kind)) await reportOurs(trx, attempt, kind, refund);
      unmatched?.delete(attempt.id);
    }
    if (heard.whose !== 'outside' || heard.refund.status === 'failed') return;
    if (keyed) await reportKeyed(trx, heard, keyed);
    else if (heard.entry === 'entered') await reportOutside(trx, heard.refund, 'outside_refund');
    else if (heard.entry === 'no_order') await reportOutside(trx, heard.refund, 'unknown_payment');
  }
  const { whose } = await takeRefundNews(db, tenant_id, provider, refund, { given_up, alongside });
  return whose !== 'another_tenant';
}

/** A refund under the key of `attempt` that the ledger does not have as that attempt's payment. */
async function reportKeyed(db: Db, heard: Heard, attempt: AttemptRow): Promise<void> {
  if (heard.whose !== 'outside') return;
  if (attempt.status === 'failed') await reportOurs(db, attempt, 'paid_after_failing', heard.refund);
  else await reportOutside(db, heard.refund, 'paid_twice');
}

async function reportOurs(
  db: Db,
  { id }: AttemptRow,
  kind: DifferenceKind,
  theirs?: Pick<ProviderRefund, 'provider_ref' | 'status' | 'amount_minor'>,
): Promise<void> {
  const { tenant_id, case_id, paid_by, remedy_id, provider_ref, amount_minor } = await getAttempt(db, id);
  const { order_id, currency } = await getRemedy(db, remedy_id);
  await recordDifference(db, id, {
    tenant_id,
    kind,
    case_id,
    order_id,
    currency,
    provider: paid_by,
    attempt_id: id,
    provider_ref: theirs?.provider_ref ?? provider_ref,
    ledger_minor: kind === 'paid_after_failing' ? 0 : amount_minor,
    provider_minor: theirs && theirs.status !== 'failed' ? theirs.amount_minor : 0,
  });
}

function reportOutside(db: Db, refund: OutsideRefundRow, kind: DifferenceKind): Promise<void> {
  const { id, tenant_id, provider, provider_ref, order_id, currency, amount_minor } = refund;
  const amounts = kind === 'outside_refund_failed' ? [amount_minor, 0] : [0, amount_minor];
  const [ledger_minor, provider_minor] = amounts;
  return recordDifference(db, id, {
    tenant_id,
    provider,
    kind,
    provider_ref,
    order_id,
    currency,
    ledger_minor,
    provider_minor,
  });
}

/** Those that have no case to speak for them, however they were heard of. One that an open remedy overlaps still has. */
async function reportOutsideRefunds(db: Db, tenant_id: string, provider: string): Promise<void> {
  const refunds = await rowsOf<OutsideRefundRow>(
    db,
    `select * from outside_refunds o
      where tenant_id = :tenant_id and provider = :provider and order_id is not null
        and (status = 'failed' or not fits and not exists (
              select from ledger_accounts a where (a.tenant_id, a.order_id) = (o.tenant_id, o.order_id) and a.reserved > 0))`,
    { tenant_id, provider },
  );
  for (const refund of refunds)
    await reportOutside(db, refund, refund.status === 'failed' ? 'outside_refund_failed' : 'overpaid');
}
