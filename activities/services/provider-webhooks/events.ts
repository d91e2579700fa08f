import { backOffMs } from '../../../policy/back-off.ts';
import { after } from '../../../policy/time.ts';
import type { ProviderEvent } from '../../connectors/capabilities/webhooks.ts';
import type { Db } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';

/** Its payload is dropped only once it is handled. */
export type ProviderEventRow = Row<'provider_events'> & ProviderEvent;

/** Whoever stores an event handles it at once; the relay steps in only if it is still unhandled after this. */
const RELAY_AFTER = '10s';

/** Undefined if it is a repeat. */
export async function insertProviderEvent(
  db: Db,
  event: ProviderEvent & { tenant_id: string; provider: string },
): Promise<ProviderEventRow | undefined> {
  const [row] = await db('provider_events')
    .insert({ ...event, due_at: after(new Date(), RELAY_AFTER) })
    .onConflict(['tenant_id', 'provider', 'id'])
    .ignore()
    .returning<ProviderEventRow[]>('*');
  return row;
}

const dueEvents = (db: Db) => db('provider_events').where('due_at', '<=', new Date());

export const tenantsWithDueProviderEvents = (db: Db): Promise<string[]> => dueEvents(db).distinct().pluck('tenant_id');

/** Each lease doubles the pause before the next, up to an hour. None is ever given up. */
export const leaseDueProviderEvents = (db: Db, tenant_id: string, limit: number): Promise<ProviderEventRow[]> =>
  db.transaction(async (trx) => {
    const due = dueEvents(trx).where({ tenant_id }).orderBy('due_at').limit(limit);
    const events = await due.forUpdate().skipLocked().select<ProviderEventRow[]>();
    for (const { provider, id, tries } of events) {
      const due_at = new Date(Date.now() + backOffMs(tries + 1, 10_000, 3_600_000));
      await trx('provider_events')
        .where({ tenant_id, provider, id })
        .update({ tries: tries + 1, due_at });
    }
    return events;
  });

export async function markProviderEventHandled(db: Db, { tenant_id, provider, id }: ProviderEventRow): Promise<void> {
  await db('provider_events')
    .where({ tenant_id, provider, id })
    .update({ payload: null, due_at: null, handled_at: new Date() });
}
