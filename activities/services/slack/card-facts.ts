import type { RemedyKind, RemedyStatus } from '../../../policy/contracts/cases.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { type ApprovalEntryRow, listEntries } from '../../core/approvals/entries.ts';
import { type ApprovalRow, getApproval } from '../../core/cases/approval-rows.ts';
import { requireCase } from '../../core/cases/queries.ts';
import type { CaseRow } from '../../core/cases/scope.ts';
import { findLocation } from '../../core/retail/locations.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { findStaff } from '../../core/tenants/staff.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import { findPost } from './posts.ts';

export interface Money {
  kind: RemedyKind;
  status: RemedyStatus;
  amount_minor: number;
  currency: string;
  sandbox: boolean;
}

/** All that a card is made from. */
export interface CardFacts {
  approval: ApprovalRow;
  case: CaseRow;
  /** The shop, and the location if there is one. */
  place: string;
  time_zone: string;
  decider: Staff | undefined;
  first_entries: ApprovalEntryRow[];
  /** The remedies that the approval is about, added up by kind and status. */
  money: Money[];
  /** Slack's ids for the photos, once they are in the card's thread. */
  image_ids: string[] | undefined;
}

const ENTRIES_ON_CARD = 10;

export const readCardFacts = (db: Db, approval_id: string): Promise<CardFacts> =>
  db.transaction(
    async (trx) => {
      const approval = await getApproval(trx, approval_id);
      const { tenant_id, location_id, decided_by, brief } = approval;
      const aCase = await requireCase(trx, tenant_id, approval.case_id);
      const { policy } = await loadTenant(trx, tenant_id, aCase.policy_version);
      const location = location_id === null ? undefined : await findLocation(trx, tenant_id, location_id);
      return {
        approval,
        case: aCase,
        place: [policy.name, location?.name ?? location_id].filter(Boolean).join(', '),
        time_zone: location?.time_zone ?? policy.time_zone,
        decider: decided_by === null ? undefined : await findStaff(trx, tenant_id, { id: decided_by }),
        first_entries:
          brief.entry_count > 0 ? (await listEntries(trx, approval_id, { limit: ENTRIES_ON_CARD })).items : [],
        money: await moneyOf(trx, approval),
        image_ids: (await findPost(trx, { about: approval_id, part: 'photos' }))?.image_ids,
      };
    },
    { isolationLevel: 'repeatable read', readOnly: true },
  );

export const moneyOfCase = (db: Db, case_id: string): Promise<Money[]> => addUp(db, 'case_id = :case_id', { case_id });

/** An approval that names no remedy, such as "which sale was it?", leads to its case's. */
function moneyOf(db: Db, { id, case_id, subject, remedy_id }: ApprovalRow): Promise<Money[]> {
  if (remedy_id !== null) return addUp(db, 'id = :remedy_id', { case_id, remedy_id });
  if (subject !== 'entries') return moneyOfCase(db, case_id);
  const approved = 'id in (select remedy_id from approval_entries where approval_id = :id and approved)';
  return addUp(db, approved, { case_id, id });
}

const addUp = (db: Db, which: string, bindings: { case_id: string } & Record<string, string>): Promise<Money[]> =>
  rowsOf(
    db,
    `select kind, status, currency, sum(amount_minor) as amount_minor,
            bool_or(id in (select remedy_id from payment_attempts
                            where case_id = :case_id and paid_by = 'sandbox')) as sandbox
       from remedies where ${which} group by kind, status, currency order by kind, status`,
    bindings,
  );
