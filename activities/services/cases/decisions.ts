import { whyMayNotDecide, whyOverLimit } from '../../../policy/approvals/who-decides.ts';
import type { EventNotice } from '../../../policy/case-protocol.ts';
import type { DecisionInput } from '../../../policy/contracts/approvals.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { formatMoney } from '../../../policy/money.ts';
import { conflict, forbidden, notFound } from '../../../policy/refusal.ts';
import { askAboutUndecided } from '../../core/batches/approvals.ts';
import { type ApprovalRow, findApproval, getApproval, updatePendingApproval } from '../../core/cases/approval-rows.ts';
import { commandCase, type CommandContext } from '../../core/cases/commands.ts';
import { applyEvent } from '../../core/cases/events.ts';
import { audit, type CaseScope } from '../../core/cases/scope.ts';
import { announceApproval } from '../../core/outbox/approval-cards.ts';
import { staffActor } from '../../core/tenants/audit.ts';
import { hashOf } from '../../files/hashes.ts';
import { termsOf } from './decision-terms.ts';

const STATUS_AFTER = { approve: 'approved', reject: 'rejected', request_photos: 'photos_requested' } as const;
const EXPIRED = 'This request expired before anyone decided';
const SUMMARIES = { approve: 'Approved', reject: 'Rejected', request_photos: 'Asked for new photos' };

/** The one path for every decision, wherever it was made. Returns the id of the approval's case. */
export async function decide(
  context: CommandContext,
  staff: Staff,
  approval_id: string,
  input: DecisionInput,
  { refuse_repeat = false } = {},
): Promise<string> {
  const found = await findApproval(context.db, staff.tenant_id, approval_id);
  if (!found) throw notFound('approval');

  return commandCase(context, found.case_id, async (scope) => {
    const approval = await getApproval(scope.trx, approval_id);
    const why_not = whyMayNotDecide(staff, approval);
    if (why_not) throw forbidden(why_not);
    if (approval.status !== 'pending') {
      if (!refuse_repeat && isRepeat(approval, staff, input)) return { case: scope.case, notice: null };
      throw conflict(whyTooLate(approval));
    }
    // The deadline holds even if no worker has run its timer yet. Owed money has none.
    if (!approval.owed && scope.now > approval.deadline_at) throw conflict(EXPIRED);
    const detail: EventNotice['detail'] = { approval_id, decision: input.decision };
    const event = { key: `decision:${approval_id}`, type: 'decision', actor: staffActor(staff), body: input, detail };
    return applyEvent(scope, event, async () => {
      const amount_minor = await storeDecision(scope, approval, staff, input);
      if (amount_minor !== null) Object.assign(detail, { amount_minor, currency: approval.currency });
    });
  });
}

/** Returns the amount that was approved. */
async function storeDecision(
  scope: CaseScope,
  approval: ApprovalRow,
  staff: Staff,
  input: DecisionInput,
): Promise<number | null> {
  const { id: approval_id, reasons, remedy_id, amount_minor, currency } = approval;
  const { decision, approved_amount_minor, at_stake_minor } = await termsOf(scope, approval, input);
  const over_limit = whyOverLimit(staff, at_stake_minor, currency);
  if (over_limit) throw forbidden(over_limit);

  const status = STATUS_AFTER[decision.decision];
  const ended = { status, decision, approved_amount_minor, decided_by: staff.id, ended_at: scope.now };
  await updatePendingApproval(scope.trx, approval_id, ended);

  const { order_id, resolution, source_location_id, entry_ids, made_good } = decision;
  await audit(scope, {
    action: `approval.${status}`,
    actor: staffActor(staff),
    summary:
      SUMMARIES[decision.decision] + (approved_amount_minor ? ` ${formatMoney(approved_amount_minor, currency)}` : ''),
    facts: { approval_id, reasons, remedy_id, amount_minor },
    result: {
      status,
      approved_amount_minor,
      order_id,
      resolution,
      source_location_id,
      entry_ids,
      made_good: Boolean(made_good),
    },
  });
  await announceApproval(scope, approval_id);
  await askAboutUndecided(scope, approval, decision);
  return approved_amount_minor;
}

/** The same person and the same choices. The note may differ, and a choice that was the only one may be left out. */
function isRepeat(
  { decided_by, decision: first, amount_minor }: ApprovalRow,
  staff: Staff,
  again: DecisionInput,
): boolean {
  if (decided_by !== staff.id || !first) return false;
  const choices = (decision: DecisionInput) =>
    hashOf([
      decision.decision,
      decision.amount_minor ?? amount_minor,
      decision.order_id ?? first.order_id,
      decision.resolution,
      decision.source_location_id,
      decision.entry_ids?.toSorted(),
      decision.undecided_entry_ids?.toSorted(),
    ]);
  return choices(first) === choices(again);
}

export function whyTooLate({ status, decided_by, ended_at }: ApprovalRow): string {
  if (decided_by !== null) {
    const what = status === 'photos_requested' ? 'sent back for photos' : status;
    return `This was already ${what} by ${decided_by} at ${ended_at?.toISOString()}`;
  }
  if (status === 'superseded') return 'This request was superseded by a newer one';
  return status === 'expired' ? EXPIRED : 'This request was withdrawn with its case';
}
