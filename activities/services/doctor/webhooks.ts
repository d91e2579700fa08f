import type { Finding } from '../../../policy/finding.ts';
import { isInTheClear } from '../../connectors/findings.ts';
import { webhookEndpoints, type WebhookVariables } from '../../connectors/outgoing-webhooks/settings.ts';
import { endpointsWithCounts, latestAttemptAt } from '../../core/webhooks/log.ts';
import type { Db } from '../../db/database.ts';

const RESEND = "Put the receiver right, then resend what failed, in the console's settings or by the API";

/** From the settings and the delivery log. A receiver is sent nothing. */
export async function checkWebhooks(db: Db, tenant_id: string, given: WebhookVariables): Promise<Finding[]> {
  const stored = await endpointsWithCounts(db, tenant_id);
  const findings: Finding[] = [];
  for (const endpoint of webhookEndpoints(given)) {
    const name = `Endpoint ${endpoint.id} (${new URL(endpoint.url).origin})`;
    const row = stored.find(({ id }) => id === endpoint.id);
    const last = await latestAttemptAt(db, { tenant_id, endpoint_id: endpoint.id });
    const add = (status: Finding['status'], says: string, fix?: string) =>
      findings.push({ status, says: `${name} ${says}`, fix });

    if (!row) add('warning', 'is not in use yet', 'Restart Makegood with these settings');
    else if (row.gone_at) add('fault', 'answered 410, so nothing is sent to it', RESEND);
    else if (!last) add('ok', 'has not been sent anything yet');
    else if (last.status === 'delivered') add('ok', 'took its latest event');
    else add('fault', `did not take its latest event (${last.code}); ${row.queued} wait`, 'Check the receiver');

    if (row?.failed && !row.gone_at) add('warning', `has missed ${row.failed} of its events`, RESEND);
    if (isInTheClear(new URL(endpoint.url))) add('warning', 'is reached without TLS', 'Use an https address');
    if (endpoint.secrets.length > 1)
      add('warning', `has ${endpoint.secrets.length} secrets`, 'Remove the old one once the receiver has the new');
  }
  return findings;
}
