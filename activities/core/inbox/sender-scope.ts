import type { Tenant } from '../../../policy/tenant.ts';
import type { InboxRow } from '../../connectors/capabilities/message.ts';
import { type Db, lockName } from '../../db/database.ts';
import type { CommandContext } from '../cases/commands.ts';
import type { Recorded } from '../cases/events.ts';
import type { TenantScope } from '../cases/scope.ts';

/** One transaction in which one sender's messages are dealt with. What it lists is signalled once it has committed. */
export interface SenderScope extends TenantScope {
  recorded: Recorded[];
  /** The ids of messages that were queued without a case. */
  queued: string[];
}

/** The sender's lock is taken before any case's. */
export async function withSender(
  context: CommandContext,
  tenant: Tenant,
  { sender_key }: Pick<InboxRow, 'sender_key'>,
  work: (scope: SenderScope) => Promise<void>,
): Promise<void> {
  const done: Pick<SenderScope, 'recorded' | 'queued'> = { recorded: [], queued: [] };
  await context.db.transaction(async (trx: Db) => {
    await lockName(trx, 'sender', tenant.id, sender_key);
    await work({ trx, tenant, time_zone: tenant.policy.time_zone, now: new Date(), ...done });
  });
  for (const recorded of done.recorded) context.signal(recorded);
  for (const id of done.queued) context.deliver({ id, case_id: null, tenant_id: tenant.id });
}
