import type { CaseOutcome } from '../../../policy/case-kinds.ts';
import type { Phrase } from '../../../policy/messages/render.ts';
import { updateCommonState } from '../cases/record.ts';
import { audit, type CaseScope } from '../cases/scope.ts';
import { tellCustomer } from './queue.ts';

/** Gives the case its outcome. It closes later, once its money has moved and its customer has heard `news`. */
export async function concludeCase(
  scope: CaseScope,
  outcome: CaseOutcome,
  news: Phrase | null,
  actor = 'system',
): Promise<void> {
  scope.case.outcome = outcome;
  updateCommonState(scope, { resolution_time: (scope.now.getTime() - scope.case.opened_at.getTime()) / 1000 });
  const summary = `Outcome: ${outcome.replaceAll('_', ' ')}`;
  await audit(scope, { action: 'case.concluded', actor, summary, result: { outcome } });
  if (news) await tellCustomer(scope, news);
}

/** For an event that leaves more to decide on. The case's process runs again, from the top. */
export function reopenCase(scope: CaseScope): void {
  if (scope.case.outcome === null) return;
  scope.case.outcome = null;
  updateCommonState(scope, { reopened: true });
  if (scope.case.status !== 'closed') return;
  // Lists and the watchdog pass over a closed case.
  Object.assign(scope.case, { status: 'running', closed_at: null });
  updateCommonState(scope, { closed_at: null });
}

export async function markClosed(scope: CaseScope): Promise<void> {
  if (scope.case.status === 'closed') return;
  Object.assign(scope.case, {
    status: 'closed',
    closed_at: scope.now,
    waiting_for: null,
    present_until: null,
    attention: [],
  });
  updateCommonState(scope, { closed_at: scope.now.toISOString() });
  await audit(scope, { action: 'case.closed', summary: 'Closed' });
}
