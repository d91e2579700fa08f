import type { Knex } from 'knex';
import { whyMayNotDecide } from '../../../policy/approvals/who-decides.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import type { WorkCounts } from '../../../policy/contracts/tasks.ts';
import { sum } from '../../../policy/money.ts';
import { permissionsOf } from '../../../policy/staff/permissions.ts';
import { type ApprovalRow, approvalsSeenBy } from '../../core/cases/approval-rows.ts';
import { casesSeenBy } from '../../core/cases/visibility.ts';
import { inboxSeenBy } from '../../core/inbox/rows.ts';
import { openTasksOf, tasksSeenBy } from '../../core/outbox/tasks.ts';
import type { Db } from '../../db/database.ts';
import { handoffsSeenBy } from '../../kinds/conversations/queries.ts';
import { differencesFor } from '../reconciliation/differences.ts';

const WHO_DECIDES = ['roles', 'location_id', 'requested_by', 'deputy_ids'] as const;

type Counted = Omit<WorkCounts, 'approvals'> & { groups: (ApprovalRow & { count: number })[] };

/** In one statement, since every open console asks. */
export async function countWork(db: Db, staff: Staff): Promise<WorkCounts> {
  const may = permissionsOf(staff);
  const lists: Record<Exclude<keyof WorkCounts, 'approvals'>, Knex.QueryBuilder | false> = {
    tasks: openTasksOf(db, staff),
    needs_attention: casesSeenBy(db, staff).whereRaw("attention <> '{}'"),
    safety_reports: tasksSeenBy(db, staff).where({ done_at: null, subject: 'safety_alert' }),
    handoffs: may.includes('work_handoffs') && handoffsSeenBy(db, staff),
    messages: inboxSeenBy(db, staff).where({ status: 'for_staff' }),
    payment_differences: may.includes('read_reports') && differencesFor(db, staff).where({ status: 'open' }),
  };
  const pending = approvalsSeenBy(db, staff)
    .where({ status: 'pending' })
    .select(WHO_DECIDES)
    .count()
    .groupBy(WHO_DECIDES);
  const [row] = await db.select<[Counted]>(
    ...Object.entries(lists).map(([name, list]) =>
      db.raw('? as ??', [list ? list.clearSelect().count() : db.raw('0'), name]),
    ),
    db.raw("(select coalesce(json_agg(asked), '[]') from ? asked) as groups", [pending]),
  );
  const { groups, ...counts } = row as Counted;
  return { ...counts, approvals: sum(groups.map((group) => (whyMayNotDecide(staff, group) ? 0 : group.count))) };
}
