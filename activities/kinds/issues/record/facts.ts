import type { Order } from '../../../../policy/contracts/retail.ts';
import type { SuspectedStage } from '../../../../policy/issues/contracts.ts';
import { goodsOf, type IssueFacts, weigh } from '../../../../policy/issues/facts.ts';
import type { Earlier } from '../../../../policy/issues/links.ts';
import { before } from '../../../../policy/time.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { findProgress } from '../../../core/retail/order-progress.ts';
import type { Db } from '../../../db/database.ts';
import type { IssueRow } from './rows.ts';

const STAGES: Record<string, SuspectedStage> = {
  PICK_QUEUE: 'PICK',
  ITEM_HUNT: 'PICK',
  PACKING: 'PACK',
  RIDER_UNASSIGNED: 'TRANSIT',
  IN_TRANSIT: 'TRANSIT',
};

export async function factsOf({ trx, tenant }: CaseScope, issue: IssueRow, order: Order): Promise<IssueFacts> {
  const [events, prior_issue_count_90d] = await Promise.all([
    findProgress(trx, { tenant_id: tenant.id, order_id: order.id }),
    priorIssues(trx, issue),
  ]);
  return {
    text: issue.english ?? issue.customer_text,
    goods: goodsOf(order),
    photo_count: issue.photo_file_ids.length,
    weight: weigh(events?.expected_weight_g, events?.packed_weight_g, tenant.policy.issues.weight_tolerance_pct),
    rider_note: events?.rider_note ?? null,
    promised_by: events?.promised_by.toISOString() ?? null,
    delivered_at: events?.delivered_at?.toISOString() ?? order.delivered_at ?? null,
    late_stage: STAGES[events?.late_stage ?? ''] ?? 'UNKNOWN',
    prior_issue_count_90d,
  };
}

async function priorIssues(db: Db, { tenant_id, customer_id, position, received_at }: IssueRow): Promise<number> {
  if (customer_id === null) return 0;
  const [row] = await db('issues')
    .where({ tenant_id, customer_id })
    .whereBetween('received_at', [before(received_at, '90d'), received_at])
    .whereRaw("position < ? and status <> 'linked'", [position])
    .count<{ count: number }[]>();
  return row?.count ?? 0;
}

/** Those that have been read, oldest first. */
export async function earlierIssues(db: Db, { tenant_id, order_id, position }: IssueRow): Promise<Earlier[]> {
  const issues = await db('issues').where({ tenant_id, order_id });
  return issues
    .toSorted((a, b) => a.position - b.position)
    .flatMap(({ type, ...issue }) =>
      type && issue.position < position && issue.status !== 'linked' ? [{ ...issue, type }] : [],
    );
}
