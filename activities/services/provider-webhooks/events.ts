import { after } from '../../../policy/time.ts';
import type { ProviderEvent } from '../../connectors/capabilities/webhooks.ts';
import { type Db, rowsOf } from '../../db/database.ts';

export interface ProviderEventRow extends ProviderEvent {
  tenant_id: string;
  provider: string;
  tries: number;
}

/** Whoever stores an event handles it at once; the relay steps in only if it is still unhandled after this. */
const RELAY_AFTER = '10s';

/** Undefined if it is a repeat. */
export async function insertProviderEvent(
  db: Db,
  event: Omit<ProviderEventRow, 'tries'>,
): Promise<ProviderEventRow | undefined> {
  const [row] = await db('provider_events')
    .insert({ ...event, payload: JSON.stringify(event.payload), due_at: after(new Date(), RELAY_AFTER) })
    .onConflict(['tenant_id', 'provider', 'id'])
    .ignore()
    .returning<ProviderEventRow[]>('*');
  return row;
}

/** Each claim doubles the pause before the next, up to an hour. None is ever given up. */
export const claimDueProviderEvents = (db: Db, limit: number): Promise<ProviderEventRow[]> =>
  rowsOf(
    db,
    `update provider_events
        set tries = tries + 1, due_at = now() + least(interval '10s' * 2 ^ least(tries, 9), interval '1h')
      where (tenant_id, provider, id) in (select tenant_id, provider, id from provider_events where due_at <= now()
                                           order by due_at limit :limit for update skip locked)
     returning *`,
    { limit },
  );

export async function markProviderEventHandled(db: Db, { tenant_id, provider, id }: ProviderEventRow): Promise<void> {
  await db('provider_events')
    .where({ tenant_id, provider, id })
    .update({ payload: null, due_at: null, handled_at: new Date() });
}
