import { type Db, rowsOf } from '../../db/database.ts';

// What is unfinished, counted for monitoring. Each query reads only open rows, by an index.

export interface BacklogRow {
  tenant: string;
  label: string;
  count: number;
  oldest_seconds: number;
}

const countBy = (label: string, since: string, from: string) => (db: Db) =>
  rowsOf<BacklogRow>(
    db,
    `select t.tenant_id as tenant, ${label} as label, count(*) as count,
            greatest(extract(epoch from now() - min(${since})), 0) as oldest_seconds
       from ${from} group by 1, 2`,
  );

export const openCases = countBy('kind', 'opened_at', "cases t where status <> 'closed'");

export const flaggedCases = countBy(
  'reason',
  'opened_at',
  "cases t, unnest(attention) as reason where attention <> '{}'",
);

export const unhandledEvents = countBy('kind', 'last_event_at', 'cases t where handled_seq < last_seq');

export const pendingApprovals = countBy('subject', 'requested_at', "approvals t where status = 'pending'");

/** A failed attempt counts until another has taken its place. */
export const unsettledPayments = countBy(
  't.status',
  't.created_at',
  `cases c join payment_attempts t on t.case_id = c.id
   where c.status <> 'closed' and t.status <> 'settled' and t.status <> 'withdrawn' and not exists (
     select from payment_attempts later
      where later.case_id = t.case_id and (later.remedy_id, later.account) = (t.remedy_id, t.account)
        and later.position > t.position)`,
);

export const queuedMessages = countBy(
  "coalesce(held_for, 'nothing')",
  'created_at',
  "messages t where status = 'queued'",
);
