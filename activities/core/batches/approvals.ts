import type { Reason } from '../../../policy/approvals/reasons.ts';
import type { DecisionInput } from '../../../policy/contracts/approvals.ts';
import { conflict } from '../../../policy/refusal.ts';
import { type ApprovalEntry, splitEntries } from '../approvals/entries.ts';
import { type ApprovalRequest, requestApproval } from '../approvals/requests.ts';
import { type ApprovalRow, reasonsOf } from '../cases/approval-rows.ts';
import type { CaseScope } from '../cases/scope.ts';
import { selectEntries } from './entries.ts';

type Asking = Pick<ApprovalRequest, 'reasons' | 'roles' | 'brief'>;

/** One approval for many entries, of which the approver may pick some. */
export async function askAboutEntries(scope: CaseScope, entries: ApprovalEntry[], asking: Asking): Promise<string> {
  const approval_id = await requestApproval(scope, { ...asking, subject: 'entries', entries });
  const entry_ids = entries.map(({ entry_id }) => entry_id);
  return propose(scope, approval_id, entry_ids);
}

const UNDECIDED: Reason = {
  code: 'undecided',
  policy_line: 'Part of this was decided already. These entries are the rest, and any figures below are for the whole.',
};

/** In the decision's own transaction, so that whatever ends a case's pending approvals finds this one too. */
export async function askAboutUndecided(
  scope: CaseScope,
  decided: ApprovalRow,
  decision: DecisionInput,
): Promise<void> {
  if (!decision.undecided_entry_ids?.length) return;
  const { undecided } = await splitEntries(scope.trx, decided.id, decision);
  const earlier = reasonsOf(decided);
  const reasons = [UNDECIDED, ...earlier.filter(({ code }) => code !== UNDECIDED.code)];
  await askAboutEntries(scope, undecided, { reasons, roles: decided.roles as Asking['roles'], brief: decided.brief });
}

/** An approval of its own, which "approve all" never reaches. */
export const askAboutEntry = async (scope: CaseScope, entry_id: string, request: ApprovalRequest): Promise<string> =>
  propose(scope, await requestApproval(scope, request), [entry_id]);

async function propose({ trx, case: aCase }: CaseScope, approval_id: string, entry_ids: string[]): Promise<string> {
  await selectEntries(trx, aCase.id)
    .whereRaw('entry_id = any(?)', [entry_ids])
    .update({ approval_id, status: 'proposed' });
  return approval_id;
}

/**
 * Gives the entries of an ended approval their status: `approved`, `rejected`, or `expired` if nobody said either. An
 * approved entry becomes the authority of the remedy that it names. The others' remedies are still reserved.
 */
export async function settleEntries(
  { trx, now, case: aCase }: CaseScope,
  { id: approval_id, subject, decision }: ApprovalRow,
  verdict: ApprovalRow['status'],
): Promise<void> {
  const proposed = () => selectEntries(trx, aCase.id, { approval_id, statuses: ['proposed'] });
  if (verdict === 'approved' && subject === 'entries') {
    const picked = () => trx('approval_entries').where({ approval_id, approved: true });
    const entry_ids = await picked().pluck<string[]>('entry_id');
    await proposed().whereRaw('entry_id = any(?)', [entry_ids]).update({ status: 'approved' });
    await trx('remedies')
      .where({ case_id: aCase.id, status: 'reserved' })
      .whereIn('id', picked().select('remedy_id'))
      .update({ approval_id, decision_position: null, authorised_at: now });
  } else if (verdict === 'approved' || verdict === 'rejected') {
    const covered = decision?.entry_ids ? proposed().whereRaw('entry_id = any(?)', [decision.entry_ids]) : proposed();
    await covered.update({ status: verdict });
  }
  await proposed().update({ status: 'expired' });
}

/** For a case that is being cancelled. What a person has approved is always carried out. */
export async function withdrawEntries({ trx, case: { id: case_id } }: CaseScope): Promise<void> {
  const asked = trx('approvals').where({ case_id, status: 'approved' }).select('id');
  if (await selectEntries(trx, case_id).whereIn('approval_id', asked).first('entry_id')) {
    throw conflict('This case cannot be cancelled, because some of its entries are already approved');
  }
  await selectEntries(trx, case_id, { statuses: ['pending', 'proposed'] }).update({ status: 'expired' });
}
