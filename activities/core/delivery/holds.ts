import { quietUntil } from '../../../policy/messages/quiet-hours.ts';
import { after } from '../../../policy/time.ts';
import type { Hold, MessageRow } from '../../connectors/capabilities/message.ts';
import { lastWroteAt } from '../inbox/rows.ts';
import { nthLatestSentAt, unsentBeside } from '../outbox/rows.ts';
import type { MessageScope } from '../outbox/scope.ts';

export interface Held {
  held_for: Hold;
  due_at: Date;
  /** False while the wait is short enough for the case to sit out. */
  attempted: boolean;
}

/** Someone who has just written to us is awake, and waiting for the answer. */
const AWAKE_FOR = '30m';

/** Why the message must not leave now, if there is a reason. */
export async function holdOn(scope: MessageScope, message: MessageRow): Promise<Held | null> {
  return (await forQuiet(scope, message)) ?? (await forEarlier(scope, message)) ?? forRate(scope, message);
}

async function forQuiet({ trx, tenant, time_zone, now }: MessageScope, message: MessageRow): Promise<Held | null> {
  if (message.audience !== 'customer' || message.urgent) return null;
  const due_at = quietUntil(tenant.policy.messages.quiet_hours, time_zone, now);
  if (!due_at) return null;
  const wrote_at = await lastWroteAt(trx, { tenant_id: tenant.id, sender_key: message.recipient_key });
  return wrote_at && after(wrote_at, AWAKE_FOR) > now ? null : { held_for: 'quiet_hours', due_at, attempted: true };
}

/** The one ahead wakes this one when it leaves, so `due_at` matters only if that signal is lost. */
async function forEarlier({ trx, now }: MessageScope, message: MessageRow): Promise<Held | null> {
  const ahead = (await unsentBeside(trx, message)).findLast(
    ({ position, held_for, due_at }) =>
      position < message.position && !((held_for === 'quiet_hours' || held_for === 'chat') && due_at > now),
  );
  if (!ahead) return null;
  const due_at = after(ahead.due_at > now ? ahead.due_at : now, ahead.attempted ? '5s' : '1s');
  return { held_for: 'earlier_message', due_at, attempted: message.attempted || ahead.attempted };
}

async function forRate({ trx, tenant, now }: MessageScope, message: MessageRow): Promise<Held | null> {
  if (message.audience === 'staff') return null;
  const { limit, per } = tenant.policy.messages.rate;
  const oldest = await nthLatestSentAt(trx, message, limit);
  return oldest && after(oldest, per) > now ? { held_for: 'rate', due_at: after(oldest, per), attempted: true } : null;
}
