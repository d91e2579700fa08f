import type { Order } from '../../../policy/contracts/retail.ts';
import type { Drawn, Ledger } from '../../../policy/ledger/accounts.ts';
import { notFound } from '../../../policy/refusal.ts';
import { type Db, writeBehind } from '../../db/database.ts';
import { lockOrder } from '../retail/orders.ts';

declare module '../../db/rows.ts' {
  interface Holds {
    ledger_accounts: Drawn;
  }
}

async function drawnOn(db: Db, tenant_id: string, order_id: string): Promise<Ledger['drawn']> {
  const rows = await db('ledger_accounts').where({ tenant_id, order_id });
  return new Map(rows.map((row) => [row.name, row]));
}

export async function readLedger(db: Db, tenant_id: string, order: Order): Promise<Ledger> {
  return { order, drawn: await drawnOn(db, tenant_id, order.id) };
}

/** What it returns stays true until the transaction ends. */
export async function lockLedger(trx: Db, tenant_id: string, order_id: string): Promise<Ledger> {
  const [order, drawn] = await Promise.all([lockOrder(trx, tenant_id, order_id), drawnOn(trx, tenant_id, order_id)]);
  if (!order) throw notFound('order');
  return { order, drawn };
}

export async function openAccounts(
  trx: Db,
  tenant_id: string,
  order_id: string,
  capacities: [string, number][],
): Promise<void> {
  if (capacities.length === 0) return;
  await writeBehind(
    trx('ledger_accounts')
      .insert(capacities.map(([name, capacity]) => ({ tenant_id, order_id, name, capacity })))
      .onConflict(['tenant_id', 'order_id', 'name'])
      .merge(['capacity']),
  );
}

/**
 * For a remedy or an outside refund; `reverse` takes what had settled back to reserved. The caller holds the order's
 * lock. The database refuses any entry that would overdraw its account, or use more than its owner reserved.
 */
export async function postEntries(
  trx: Db,
  owner: { tenant_id: string; order_id: string } & ({ id: string } | { outside_refund_id: string }),
  movement: 'reserve' | 'release' | 'settle' | 'reverse',
  amounts: Iterable<[account: string, amount: number]>,
): Promise<void> {
  const { tenant_id, order_id } = owner;
  const of = 'id' in owner ? { remedy_id: owner.id } : { outside_refund_id: owner.outside_refund_id };
  const entries = [...amounts]
    .filter(([, amount]) => amount > 0)
    .map(([account, amount]) => ({ tenant_id, order_id, ...of, movement, account, amount }));
  if (entries.length > 0) await writeBehind(trx('ledger_entries').insert(entries));
}
