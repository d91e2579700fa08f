import { Gauge, Registry } from 'prom-client';
import * as backlog from '../../activities/services/reports/backlog.ts';
import type { Services } from '../services.ts';

const BACKLOGS = [
  { name: 'open_cases', label: 'kind', read: backlog.openCases, help: 'Cases that are not closed' },
  { name: 'flagged_cases', label: 'reason', read: backlog.flaggedCases, help: 'Cases that need attention' },
  { name: 'unhandled_cases', label: 'kind', read: backlog.unhandledEvents, help: 'Cases with an unhandled event' },
  { name: 'pending_approvals', label: 'subject', read: backlog.pendingApprovals, help: 'Approvals not yet decided' },
  { name: 'unsettled_payments', label: 'status', read: backlog.unsettledPayments, help: 'Payments not yet settled' },
  { name: 'queued_messages', label: 'held_for', read: backlog.queuedMessages, help: 'Messages in the outbox' },
];

/** Read from Postgres at each scrape, so every API reports the same figures and a restart loses none. */
export async function backlogMetrics({ db, log }: Services): Promise<string> {
  const registry = new Registry();
  const gauge = (name: string, help: string, labelNames: string[] = []) =>
    new Gauge({ name: `makegood_${name}`, help, labelNames, registers: [registry] });

  const readable = gauge('backlog_readable', '1 if the database answered this scrape');
  try {
    for (const { name, label, read, help } of BACKLOGS) {
      const count = gauge(name, help, ['tenant', label]);
      const oldest = gauge(`${name}_oldest_seconds`, `${help}: the age of the oldest`, ['tenant', label]);
      for (const row of await read(db)) {
        count.labels(row.tenant, row.label).set(row.count);
        oldest.labels(row.tenant, row.label).set(row.oldest_seconds);
      }
    }
    readable.set(1);
  } catch (err) {
    log.warn({ err }, 'Could not count the backlog');
  }
  return registry.metrics();
}
