import type { Services } from '../../../../clients/services.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { durationMs } from '../../../../policy/time.ts';
import { policyAt } from '../../../../policy/versions/at-location.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import { loadTenant } from '../../../core/tenants/policies.ts';
import { untakenIssues } from './batch.ts';

/** An issue has no case, and so no timer, until a batch takes it. This tells supervisors when none does. */
export async function watchIssues({ db }: Services): Promise<void> {
  for (const { tenant_id, location_id, count, oldest, received_at } of await untakenIssues(db)) {
    const tenant = await loadTenant(db, tenant_id);
    const { issues, overdue, time_zone } = policyAt(tenant.policy, location_id);
    const now = new Date();
    const next_batch_ms = issues.at === 'off' ? 0 : durationMs('24h');
    const overdue_ms = now.getTime() - received_at.getTime() - next_batch_ms - durationMs(overdue.after);
    if (overdue_ms < 0) continue;
    const key = `issues waiting ${oldest} ${Math.floor(overdue_ms / durationMs(overdue.repeat_every))}`;
    const alert = phrase('issues_waiting', { location: location_id, count });
    await db.transaction((trx) =>
      tellStaff({ trx, tenant, time_zone, now, key }, alert, { role: 'supervisor', location_id }),
    );
  }
}
