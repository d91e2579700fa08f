import type { Refused } from '../../../policy/approvals/refused.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import type { RemedyRow } from '../cases/remedy-row.ts';

type Remedy = Pick<RemedyRow, 'kind' | 'claim'>;

/** The latest of the order's remedies that `matters` and that a person refused, by itself or in bulk. */
export async function lastRefusal(
  db: Db,
  { tenant_id, order_id }: Pick<RemedyRow, 'tenant_id' | 'order_id'>,
  matters: (remedy: Remedy) => boolean,
): Promise<Refused | undefined> {
  const refusals = await rowsOf<Refused & Remedy>(
    db,
    `select r.case_id, r.kind, r.claim, a.decided_by,
            case when a.remedy_id = r.id then a.amount_minor else r.amount_minor end as amount_minor
       from remedies r
       left join approval_entries listed on listed.remedy_id = r.id
       left join case_entries e on (e.case_id, e.entry_id, e.status) = (r.case_id, listed.entry_id, 'rejected')
       join approvals a on a.case_id = r.case_id and (a.remedy_id = r.id or a.id = e.approval_id)
      where r.tenant_id = :tenant_id and r.order_id = :order_id and not r.owed
        and (r.status = 'released' or r.amount_minor = 0)
        and (a.status = 'rejected' or a.approved_amount_minor = 0 and a.amount_minor > 0)
      order by a.ended_at`,
    { tenant_id, order_id },
  );
  const last = refusals.findLast(matters);
  return (
    last && { case_id: last.case_id, kind: last.kind, amount_minor: last.amount_minor, decided_by: last.decided_by }
  );
}
