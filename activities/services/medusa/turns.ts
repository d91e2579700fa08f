import { setTimeout } from 'node:timers/promises';
import type { Refused } from '../../connectors/capabilities/operations.ts';
import { hasEnded, type Medusa, MedusaError, SaidNo } from './client.ts';

// Medusa takes no idempotency key, and does twice what it is sent twice. So each order and each inventory item has one
// writer at a time, across all processes, and a call that got no answer keeps everyone out while it may still land.

const WAIT_FOR_TURN_MS = 5000;
const TIMEOUTS_TO_LAND = 15;

export interface Turn {
  /** Any call that changes something. */
  send: <Result>(write: () => Promise<Result>) => Promise<Result>;
}

const turnOf = ({ db, tenant_id }: Medusa, subject: string) => db('platform_turns').where({ tenant_id, subject });
const leaseEnd = ({ db, timeout_ms }: Medusa) => db.raw("now() + ? * interval '1ms'", [TIMEOUTS_TO_LAND * timeout_ms]);

/** `work` must read what there is before it writes, since it may follow an earlier try. */
export async function inTurn<Result>(
  medusa: Medusa,
  subject: string,
  key: string,
  work: (turn: Turn) => Promise<Result>,
): Promise<Result> {
  const { db, tenant_id } = medusa;
  for (const give_up_at = Date.now() + WAIT_FOR_TURN_MS; ; await setTimeout(100)) {
    const taken = await db('platform_turns')
      .insert({ tenant_id, subject, key, until: leaseEnd(medusa) })
      .onConflict(['tenant_id', 'subject'])
      .merge()
      .whereRaw('platform_turns.until < now()')
      .returning('key');
    if (taken.length > 0) break;
    if (Date.now() > give_up_at || (await hasTurn(medusa, subject, key))) throw new MedusaError('UNDECIDED');
  }

  let may_still_land = false;
  try {
    return await work({
      async send(write) {
        if (
          (await turnOf(medusa, subject)
            .where({ key })
            .whereRaw('until > now()')
            .update({ until: leaseEnd(medusa) })) === 0
        )
          throw new MedusaError('TURN_LOST');
        return write().catch((error: unknown) => {
          may_still_land = !hasEnded(error);
          throw error;
        });
      },
    });
  } finally {
    if (!may_still_land) await endTurn(medusa, subject, key);
  }
}

/** Whether the write with this key is under way, or may still land. */
export const hasTurn = async (medusa: Medusa, subject: string, key: string): Promise<boolean> =>
  Boolean(await turnOf(medusa, subject).where({ key }).whereRaw('until > now()').first('key'));

/** Also for a write whose answer was lost, once a lookup has shown that it landed. */
export async function endTurn(medusa: Medusa, subject: string, key: string): Promise<void> {
  await turnOf(medusa, subject).where({ key }).delete();
}

export const asRefusal = (error: unknown): Refused => {
  if (error instanceof SaidNo) return error.refusal();
  throw error;
};
