import { before } from '../../../../policy/time.ts';
import { selectEntries } from '../../../core/batches/entries.ts';
import { commandCase, type CommandContext } from '../../../core/cases/commands.ts';
import { applyEvent } from '../../../core/cases/events.ts';
import { type CaseRow, type CaseScope, withCase } from '../../../core/cases/scope.ts';
import { reopenCase } from '../../../core/outbox/conclude.ts';
import { ordersStoredSince } from '../../../core/retail/orders.ts';
import type { Db } from '../../../db/database.ts';
import { newEntriesFor } from './reach.ts';
import { stateOf, updateState } from './state.ts';

// Sales keep coming in, and other cases let go of money, so a recall works in rounds.

/** Some sale is new, or the case that had its money reserved has paid or released it. */
async function hasWork(db: Db, { id, tenant_id }: CaseRow): Promise<boolean> {
  const waiting = selectEntries(db, id, { statuses: ['pending', 'elsewhere'] }).whereRaw(
    `(fields ->> 'reserved')::numeric is distinct from
       (select coalesce(sum(reserved), 0) from ledger_accounts where tenant_id = ? and order_id = fields ->> 'order_id')`,
    [tenant_id],
  );
  return (await waiting.first<object | undefined>('entry_id')) !== undefined;
}

export async function needsRound(scope: CaseScope): Promise<boolean> {
  if (!stateOf(scope).round_due && (await hasWork(scope.trx, scope.case))) updateState(scope, { round_due: true });
  return stateOf(scope).round_due;
}

export function callRound(scope: CaseScope): void {
  reopenCase(scope);
  updateState(scope, { round_due: true });
}

export async function dueRound(scope: CaseScope): Promise<{ name: string } | null> {
  const { round_due, rounds_done } = stateOf(scope);
  return round_due ? { name: `round ${rounds_done + 1}` } : null;
}

/** An order is dated from when its transaction began, and seen only once that has committed. */
const OVERLAP = '2m';

/** Wakes a recall that has more to do. */
export async function watchRecall(context: CommandContext, row: CaseRow): Promise<void> {
  const { db } = context;
  const { sku, looked_at, round_due, rounds_done } = stateOf({ case: row });
  if (round_due || looked_at === null) return;
  const now = new Date().toISOString();
  const stored = await ordersStoredSince(db, row.tenant_id, sku, before(new Date(looked_at), OVERLAP));
  if ((await newEntriesFor(db, row, stored)).length > 0 || (await hasWork(db, row))) {
    await commandCase(context, row.id, (scope) =>
      applyEvent(scope, { key: `news after round ${rounds_done}`, type: 'news' }, async () => {
        if (stateOf(scope).rounds_done === rounds_done) callRound(scope);
      }),
    );
  } else if (stored.length > 0) await withCase(db, row.id, async (scope) => updateState(scope, { looked_at: now }));
}
