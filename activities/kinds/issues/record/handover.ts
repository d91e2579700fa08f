import type { EventNotice } from '../../../../policy/case-protocol.ts';
import type { IssueCorrection } from '../../../../policy/issues/contracts.ts';
import { conflict } from '../../../../policy/refusal.ts';
import { endUnanswered } from '../../../core/approvals/requests.ts';
import { selectEntries } from '../../../core/batches/entries.ts';
import { getApproval } from '../../../core/cases/approval-rows.ts';
import { applyEvent, recordEvent } from '../../../core/cases/events.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { getIssue, updateIssue } from './rows.ts';

// The two ways in which a batch's questions end without an answer or a deadline.

/** The next day's batch is about to start, and takes over whatever nobody has decided. */
export const handOver = (scope: CaseScope): Promise<EventNotice | null> =>
  recordEvent(scope, { key: 'handed over', type: 'handed_over' }, async () => {
    const pending = await scope.trx('approvals').where({ case_id: scope.case.id, status: 'pending' });
    for (const approval of pending) await endUnanswered(scope, approval, 'expired');
  });

/** A person's own reading supersedes the entry's approval, and the batch then proposes again. */
export function correctEntry(scope: CaseScope, entry_id: string, correction: IssueCorrection, actor: string) {
  const { trx, case: aCase } = scope;
  return applyEvent(
    scope,
    { key: `correction ${aCase.last_seq}`, type: 'correction', actor, body: correction },
    async () => {
      const entry = await selectEntries(trx, aCase.id, { statuses: ['proposed'] })
        .where({ entry_id })
        .first<{ approval_id: string } | undefined>('approval_id');
      const approval = entry && (await getApproval(trx, entry.approval_id));
      if (approval?.status !== 'pending' || approval.reasons.includes('issue_bulk')) {
        throw conflict(
          'Only an entry with a pending approval of its own can be corrected in its batch. Leave it undecided, and correct it for the next.',
        );
      }
      await updateIssue(trx, await getIssue(trx, entry_id), { correction });
      await audit(scope, {
        action: 'issue.corrected',
        actor,
        summary: `Corrected entry ${entry_id}`,
        facts: correction,
      });
      await endUnanswered(scope, approval, 'superseded');
    },
  );
}
