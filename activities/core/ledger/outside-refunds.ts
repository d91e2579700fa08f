import { capacities } from '../../../policy/ledger/accounts.ts';
import { type OutsideClaim, outsideDraws } from '../../../policy/ledger/outside-refunds.ts';
import { isNews, type ProviderRefund } from '../../../policy/ledger/provider-refunds.ts';
import { formatMoney } from '../../../policy/money.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import { derivedId } from '../../files/hashes.ts';
import { holdOrderLock } from '../retail/orders.ts';
import { appendAudit } from '../tenants/audit.ts';
import { lockLedger, openAccounts, postEntries } from './accounts.ts';

declare module '../../db/rows.ts' {
  interface Holds {
    outside_refunds: Pick<ProviderRefund, 'provider_ref' | 'payment_refs' | 'amount_minor' | 'currency' | 'status'> & {
      goods: Pick<OutsideClaim, 'lines' | 'shipping_minor'>;
    };
  }
}

export type OutsideRefundRow = Row<'outside_refunds'>;

/** `no_order`: it is kept, and is entered when an order with its payment is stored. */
export type OutsideEntry = 'entered' | 'reversed' | 'unchanged' | 'no_order';

/**
 * Enters a refund that Makegood did not make in its order's ledger, once however often it is heard of, and takes it
 * out again if it fails. `trx` must be a transaction. Where the refund could be one of ours, call `takeRefundNews`.
 */
export async function enterOutsideRefund(
  trx: Db,
  tenant_id: string,
  provider: string,
  refund: Omit<ProviderRefund, 'key'>,
): Promise<OutsideEntry> {
  const { provider_ref, payment_refs, amount_minor, currency, lines, shipping_minor = 0 } = refund;
  const id = derivedId(tenant_id, provider, provider_ref);
  const row = () => trx('outside_refunds').where({ id });
  const named = (await row().first())?.order_id ?? refund.order_id ?? (await orderPaidBy(trx, tenant_id, payment_refs));
  const order_id = named && (await holdOrderLock(trx, tenant_id, named)) ? named : null;

  const entered_at = new Date();
  const goods = lines ? { lines, shipping_minor } : null;
  const fields = { tenant_id, provider, provider_ref, payment_refs, amount_minor, currency, goods, entered_at };
  await row()
    .insert({ id, ...fields, status: refund.status })
    .onConflict('id')
    .ignore();
  const known = await row().forNoKeyUpdate().first();
  if (!known) throw new Error('The outside refund was not stored');
  const status = isNews(refund.status, known.status) ? refund.status : known.status;
  await row().update({ status, ...(!known.order_id && { order_id, entered_at }) });
  if (!order_id) return status === 'failed' ? 'unchanged' : 'no_order';

  const [stood, stands] = [known.order_id !== null && known.status !== 'failed', status !== 'failed'];
  if (stood === stands) return 'unchanged';
  await postOutsideRefunds(trx, tenant_id, order_id);
  const entry = stands ? 'entered' : 'reversed';
  await appendAudit(
    trx,
    { tenant_id },
    {
      action: `outside_refund.${entry}`,
      summary: `${formatMoney(amount_minor, currency)} refunded in ${provider} ${entry}`,
      result: { order_id, provider, provider_ref, amount_minor, names_lines: goods !== null },
    },
  );
  return entry;
}

export const findOutsideRefund = async (
  db: Db,
  tenant_id: string,
  provider: string,
  provider_ref: string,
): Promise<OutsideRefundRow | undefined> =>
  db('outside_refunds')
    .where({ id: derivedId(tenant_id, provider, provider_ref) })
    .first();

/** Enters the refunds of these payments that were heard of before any order named them. */
export async function enterEarlierRefunds(trx: Db, tenant_id: string, payment_refs: string[]): Promise<void> {
  if (payment_refs.length === 0) return;
  const earlier = await trx('outside_refunds')
    .where({ tenant_id, order_id: null })
    .whereRaw('payment_refs && ?', [payment_refs])
    .orderBy('position');
  for (const { order_id: _none, ...refund } of earlier)
    await enterOutsideRefund(trx, tenant_id, refund.provider, refund);
}

/** Undefined unless exactly one of the tenant's orders has this payment. */
async function orderPaidBy(db: Db, tenant_id: string, payment_refs: string[]): Promise<string | undefined> {
  const [only, another] = (await ordersPaidBy(db, payment_refs)).filter((order) => order.tenant_id === tenant_id);
  return another ? undefined : only?.id;
}

/** Across tenants, because several may share one account with a provider. */
export const ordersPaidBy = (db: Db, payment_refs: string[]): Promise<{ tenant_id: string; id: string }[]> =>
  rowsOf(
    db,
    `select tenant_id, id from orders where document -> 'payments' @> any(cast(:payments as jsonb[]))
     union
     select tenant_id, order_id from order_amendments where document -> 'payment' ->> 'provider_ref' = any(:payment_refs)`,
    { payment_refs, payments: payment_refs.map((provider_ref) => JSON.stringify([{ provider_ref }])) },
  );

export const outsideRefundsOf = async (db: Db, tenant_id: string, order_id: string): Promise<OutsideRefundRow[]> =>
  db('outside_refunds').where({ tenant_id, order_id }).orderBy('position');

/** Brings the order's entries in line with its outside refunds. Call it whenever a remedy gives anything back. */
export async function postOutsideRefunds(trx: Db, tenant_id: string, order_id: string): Promise<void> {
  for (const refund of await outsideRefundsOf(trx, tenant_id, order_id)) {
    const ledger = await lockLedger(trx, tenant_id, order_id);
    const holds = await heldBy(trx, refund.id);
    const { draws, fits } = outsideDraws(ledger, claimOf(refund), holds);
    const beyond = (these: Map<string, number>, those: Map<string, number>) =>
      [...these].map(([name, amount]): [string, number] => [name, amount - (those.get(name) ?? 0)]);

    const limits = [...capacities(ledger.order)].filter(([name]) => draws.has(name));
    await openAccounts(trx, tenant_id, order_id, limits);
    const owner = { tenant_id, order_id, outside_refund_id: refund.id };
    for (const movement of ['reverse', 'release'] as const)
      await postEntries(trx, owner, movement, beyond(holds, draws));
    for (const movement of ['reserve', 'settle'] as const)
      await postEntries(trx, owner, movement, beyond(draws, holds));
    if (fits !== refund.fits) await trx('outside_refunds').where({ id: refund.id }).update({ fits });
  }
}

function claimOf({ status, payment_refs, amount_minor, covers_minor, goods }: OutsideRefundRow): OutsideClaim {
  const nothing = { payment_refs, amount_minor: 0, lines: [], shipping_minor: 0 };
  if (status === 'failed' || (covers_minor > 0 && covers_minor === amount_minor)) return nothing;
  return { ...nothing, ...goods, amount_minor: amount_minor - covers_minor };
}

async function heldBy(db: Db, outside_refund_id: string): Promise<Map<string, number>> {
  const rows = await rowsOf<{ account: string; amount: number }>(
    db,
    `select account, sum(settled_by(movement, amount)) as amount
       from ledger_entries where outside_refund_id = :outside_refund_id group by account`,
    { outside_refund_id },
  );
  return new Map(rows.map(({ account, amount }) => [account, amount]));
}
