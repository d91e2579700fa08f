import type { Services } from '../../../clients/services.ts';
import { signalQueued } from '../../../clients/temporal/deliveries.ts';
import { signalRecorded } from '../../../clients/temporal/dispatch.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { Receipt } from '../../connectors/twilio/webhooks.ts';
import { findAttempt, recordOutcome } from '../../core/outbox/outcomes.ts';
import { withMessage } from '../../core/outbox/scope.ts';

/** A receipt for a message that is not ours is ignored: the account may send others. */
export async function receiveReceipt(services: Services, tenant: Tenant, receipt: Receipt): Promise<void> {
  const attempt = await findAttempt(services.db, tenant.id, receipt.provider_ref, receipt.attempt);
  if (!attempt) return;
  const { message, news } = await withMessage(services.db, attempt, (scope, current) =>
    recordOutcome(scope, current, attempt.number, receipt.outcome),
  );
  if (news) signalRecorded(services, news);
  if (message.status === 'queued') signalQueued(services, message);
}
