import type { IssueBatchRequest } from '../../../../policy/issues/contracts.ts';
import { unread } from '../../../../policy/issues/entries.ts';
import type { Tenant } from '../../../../policy/tenant.ts';
import { addEntries } from '../../../core/batches/entries.ts';
import type { Recorded } from '../../../core/cases/events.ts';
import { openCase } from '../../../core/cases/open.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { type Db, lockName, rowsOf } from '../../../db/database.ts';
import type { IssueRow } from './rows.ts';
import { updateState } from './state.ts';

/** Any more wait for the next batch. */
const MOST_ISSUES = 10_000;

/** Of an issue `i`, and the batch `c` that last took it. */
const IS_UNTAKEN = "i.status = 'open' and (not i.held or c.outcome is not null)";

interface Untaken extends Pick<IssueRow, 'tenant_id' | 'location_id' | 'received_at'> {
  count: number;
  /** The position of the first of them. */
  oldest: number;
}

/** The same, of a row of `issues` by itself. */
export const WAITS_FOR_A_BATCH = `exists (select from issues i left join cases c on c.id = i.case_id
  where i.entry_id = issues.entry_id and ${IS_UNTAKEN})`;

/** What each location's next batch would take, and since when that has waited. */
export const untakenIssues = (db: Db): Promise<Untaken[]> =>
  rowsOf(
    db,
    `select i.tenant_id, i.location_id, count(*), min(i.position) as oldest, min(i.received_at) as received_at
       from issues i left join cases c on c.id = i.case_id where ${IS_UNTAKEN} group by i.tenant_id, i.location_id`,
    {},
  );

/**
 * Opens the batch with every undecided issue of its location that no open batch holds, oldest first. Its proposals are
 * nobody's own request, so whoever started it may decide them.
 */
export const openIssueBatch = (
  trx: Db,
  tenant: Tenant,
  request: IssueBatchRequest,
  actor = 'system',
): Promise<Recorded> =>
  openCase(
    trx,
    tenant,
    {
      kind: 'issue_batch',
      caller_id: request.batch_id,
      location_id: request.location_id,
      opened_by: null,
      request,
      state: { batch_id: request.batch_id, clusters: null },
      summary: 'Issue batch',
    },
    (scope) => takeIssues(scope, actor),
  );

async function takeIssues(scope: CaseScope, actor: string): Promise<void> {
  const { trx, now, tenant, case: aCase } = scope;
  const location_id = aCase.location_id ?? '';
  await lockName(trx, 'issue batch', tenant.id, location_id);
  const taken = await rowsOf<Pick<IssueRow, 'id' | 'entry_id' | 'order_id' | 'received_at' | 'batches'>>(
    trx,
    `with taken as (
       update issues set case_id = :case_id, held = true, batches = batches + 1
        where entry_id in (
          select i.entry_id from issues i left join cases c on c.id = i.case_id
           where i.tenant_id = :tenant_id and i.location_id = :location_id and ${IS_UNTAKEN}
           order by i.position limit :limit)
       returning id, entry_id, order_id, received_at, batches, position)
     select * from taken order by position`,
    { case_id: aCase.id, tenant_id: tenant.id, location_id, limit: MOST_ISSUES },
  );
  await addEntries(
    scope,
    taken.map((issue) => ({ entry_id: issue.entry_id, status: 'pending', fields: unread(issue, now) })),
  );
  updateState(scope, { issue_count: taken.length, carried_over: taken.filter(({ batches }) => batches > 1).length });
  await audit(scope, { action: 'issue_batch.started', actor, summary: `Issues taken up: ${taken.length}` });
}
