import { isBatch } from '../../../policy/case-kinds.ts';
import type { ApprovalFilter, QueuedApproval } from '../../../policy/contracts/approvals.ts';
import type { ApprovalView, CaseView, MessageView, RemedyView } from '../../../policy/contracts/cases.ts';
import type { Page } from '../../../policy/contracts/common.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { bonusIn } from '../../../policy/ledger/parts.ts';
import { LIMITS } from '../../../policy/limits.ts';
import { mayWork } from '../../../policy/staff/permissions.ts';
import type { MessageRow } from '../../connectors/capabilities/message.ts';
import { type ApprovalRow, approvalsOfCase, listApprovals } from '../../core/cases/approval-rows.ts';
import { type CommandContext, summariseCase } from '../../core/cases/commands.ts';
import { casesById, requireCase } from '../../core/cases/queries.ts';
import type { RemedyRow } from '../../core/cases/remedy-row.ts';
import { type CaseRow, familyOf } from '../../core/cases/scope.ts';
import { remediesOfFamily } from '../../core/ledger/remedies.ts';
import { customerUrl } from '../../core/outbox/customer-links.ts';
import { messagesOfCase } from '../../core/outbox/rows.ts';
import { type AttemptRow, currentAttempts, tendersOf } from '../../core/payments/attempts.ts';
import { questionsOfCase } from '../../core/questions/questions.ts';
import { viewUnconfirmed } from '../../core/shop/describe.ts';
import { auditOfCase } from '../../core/tenants/audit.ts';
import { modelCallsOfCase } from '../admin/model-budget.ts';
import { timelineOf } from './timeline.ts';

/** Read from one snapshot, so its parts agree with each other while the workflow runs on. */
export const viewCase = (context: CommandContext, staff: Staff, id: string): Promise<CaseView> =>
  context.db.transaction(
    async (trx) => {
      const row = await requireCase(trx, staff.tenant_id, id);
      // Whoever has the link can answer for the customer.
      const may_link = mayWork(staff, row.kind, [row.location_id, ...row.other_location_ids]);
      const ofFamily = async <Item>(read: (case_id: string) => Promise<Item[]>) =>
        (await Promise.all(familyOf(row).map(read))).flat();
      const latest = isBatch(row.kind) ? LIMITS.batch_story : null;
      const [steps, messages, approvals, remedies, tried, questions, model_calls] = row.dormant
        ? [await auditOfCase(trx, id), [], [], [], [], [], []]
        : await Promise.all([
            auditOfCase(trx, id, latest),
            messagesOfCase(trx, id, latest),
            ofFamily((case_id) => approvalsOfCase(trx, case_id)),
            remediesOfFamily(trx, row),
            ofFamily((case_id) => currentAttempts(trx, { case_id })),
            questionsOfCase(trx, id),
            modelCallsOfCase(trx, id),
          ]);
      const children =
        row.child_ids.length === 0 ? new Map<string, CaseRow>() : await casesById(trx, row.tenant_id, row.child_ids);
      const attempts = new Map<string, AttemptRow[]>();
      for (const attempt of tried)
        attempts.set(attempt.remedy_id, [...(attempts.get(attempt.remedy_id) ?? []), attempt]);
      const question = questions.find(({ status }) => status === 'open');
      return {
        ...summariseCase(context, row),
        attention: [...new Set([row, ...children.values()].flatMap(({ attention }) => attention))],
        approvals: approvals.map(viewApproval),
        remedies: remedies.map((remedy) => viewRemedy(remedy, attempts.get(remedy.id) ?? [])),
        messages: messages.filter(({ audience }) => audience === 'customer').map(viewMessage),
        question: question ? { ...question, expires_at: question.expires_at.toISOString() } : null,
        customer_url: may_link ? customerUrl(context.connectors.publicUrl(), row) : null,
        unconfirmed_operations: await viewUnconfirmed(trx, row),
        model_calls,
        timeline: timelineOf(
          steps,
          messages.filter(({ audience }) => audience !== 'customer'),
        ),
        abridged: steps.length === latest || messages.length === latest,
      };
    },
    { isolationLevel: 'repeatable read', readOnly: true },
  );

export async function approvalQueue(
  context: CommandContext,
  staff: Staff,
  filter: ApprovalFilter,
): Promise<Page<QueuedApproval>> {
  const { items, next_cursor } = await listApprovals(context.db, staff, filter);
  const cases = await casesById(
    context.db,
    staff.tenant_id,
    items.map(({ case_id }) => case_id),
  );
  const queued = items.flatMap((approval) => {
    const row = cases.get(approval.case_id);
    return row ? [{ ...viewApproval(approval), case: summariseCase(context, row) }] : [];
  });
  return { items: queued, next_cursor };
}

function viewApproval(row: ApprovalRow): ApprovalView {
  const { id, case_id, location_id, status, reasons, amount_minor, currency, owed, roles, requested_by, deputy_ids } =
    row;
  return {
    ...row.brief,
    id,
    case_id,
    location_id,
    status,
    subject: row.subject,
    reason: reasons[0] ?? row.subject,
    reasons,
    amount_minor,
    currency,
    owed,
    roles,
    requested_by,
    deputy_ids,
    requested_at: row.requested_at.toISOString(),
    elapsed_seconds: Math.max(
      0,
      Math.round(((row.ended_at ?? new Date()).getTime() - row.requested_at.getTime()) / 1000),
    ),
    escalated: row.escalated,
    deadline_at: row.deadline_at.toISOString(),
    decided_by: row.decided_by,
    decided_at: row.decided_by === null ? null : (row.ended_at?.toISOString() ?? null),
    approved_amount_minor: row.approved_amount_minor,
    note: row.decision?.note ?? null,
    customer_note: row.decision?.customer_note ?? null,
  };
}

function viewRemedy(remedy: RemedyRow, attempts: AttemptRow[]): RemedyView {
  const { id, kind, status, amount_minor, currency, owed, claim } = remedy;
  return {
    id,
    kind,
    status,
    amount_minor,
    currency,
    owed,
    lines: claim.lines,
    shipping_minor: claim.shipping_minor,
    fee_minor: claim.fee_minor,
    bonus_minor: bonusIn(claim) || undefined,
    tenders: tendersOf(remedy, attempts),
  };
}

function viewMessage(row: MessageRow): MessageView {
  const { id, direction, channel, transport, language, text, file_ids, status } = row;
  const from =
    row.direction === 'in' && row.audience === 'customer' && channel !== 'api'
      ? row.recipient[channel === 'email' ? 'email' : 'phone']
      : null;
  return {
    id,
    direction,
    channel,
    transport,
    language,
    text,
    from: from ?? undefined,
    file_ids,
    status,
    at: row.created_at.toISOString(),
  };
}
