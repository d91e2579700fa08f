import type { Tenant } from '../../../policy/tenant.ts';
import type { Receipt } from '../../connectors/twilio/webhooks.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { findAttempt, recordOutcome } from '../../core/outbox/outcomes.ts';
import { withMessage } from '../../core/outbox/scope.ts';

/** A receipt for a message that is not ours is ignored: the account may send others. */
export async function receiveReceipt(context: CommandContext, tenant: Tenant, receipt: Receipt): Promise<void> {
  const attempt = await findAttempt(context.db, tenant.id, receipt.provider_ref, receipt.attempt);
  if (!attempt) return;
  const { message, news } = await withMessage(context.db, attempt, (scope, current) =>
    recordOutcome(scope, current, attempt.number, receipt.outcome),
  );
  if (news) context.signal(news);
  if (message.status === 'queued') context.deliver(message);
}
