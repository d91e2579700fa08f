import type { Services } from '../../../clients/services.ts';
import { signalQueued } from '../../../clients/temporal/deliveries.ts';
import { signalRecorded } from '../../../clients/temporal/dispatch.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { Recorded } from '../../core/cases/open.ts';
import type { InboxRow } from '../../core/outbox/inbox.ts';
import type { WithoutCase } from '../../core/outbox/queue.ts';
import { type Db, lockName } from '../../db/database.ts';

/** One transaction in which one sender's messages are dealt with. What it lists is signalled once it has committed. */
export interface Sitting extends Omit<WithoutCase, 'key'> {
  recorded: Recorded[];
  /** The ids of messages that were queued without a case. */
  queued: string[];
}

/** The sender's lock is taken before any case's. */
export async function withSender(
  services: Services,
  tenant: Tenant,
  { sender_key }: Pick<InboxRow, 'sender_key'>,
  work: (sitting: Sitting) => Promise<void>,
): Promise<void> {
  const done: Pick<Sitting, 'recorded' | 'queued'> = { recorded: [], queued: [] };
  await services.db.transaction(async (trx: Db) => {
    await lockName(trx, 'sender', tenant.id, sender_key);
    await work({ trx, tenant, time_zone: tenant.policy.time_zone, now: new Date(), ...done });
  });
  for (const recorded of done.recorded) signalRecorded(services, recorded);
  for (const id of done.queued) signalQueued(services, { id, case_id: null, tenant_id: tenant.id });
}
