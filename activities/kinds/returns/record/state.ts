import { type ReturnRequest, returnRequest, type ReturnState } from '../../../../policy/returns/contracts.ts';
import { approvalsOfCase } from '../../../core/approvals/rows.ts';
import { type CaseScope, patchState } from '../../../core/cases/scope.ts';
import { remediesOfCase } from '../../../core/ledger/remedies.ts';

export const requestOf = (scope: CaseScope): ReturnRequest => returnRequest.parse(scope.case.request);

export const stateOf = (scope: CaseScope): ReturnState => scope.case.state as unknown as ReturnState;

export const noteOnReturn = (scope: CaseScope, patch: Partial<ReturnState>): void => patchState(scope, patch);

export const noteTried = (scope: CaseScope, ...tried: string[]): void =>
  noteOnReturn(scope, { tried: [...stateOf(scope).tried, ...tried] });

/** Brings what has been decided so far into the return's state: people's notes, and who authorised its money. */
export async function noteDecisions(scope: CaseScope): Promise<void> {
  const approvals = await approvalsOfCase(scope.trx, scope.case.id);
  const notes = approvals.flatMap(({ decision }) => decision?.note || []);
  const remedy = (await remediesOfCase(scope.trx, scope.case.id)).findLast(({ status }) => status !== 'released');
  noteOnReturn(scope, {
    supervisor_notes: notes.join('\n') || null,
    cap_authorization: remedy?.authorised_at ? (remedy.approval_id === null ? 'policy' : 'supervisor') : null,
  });
}
