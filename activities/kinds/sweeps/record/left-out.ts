import type { Reason } from '../../../../policy/approvals/reasons.ts';
import { conflict } from '../../../../policy/refusal.ts';
import { toApprove } from '../../../../policy/sweeps/plan.ts';
import { localDate } from '../../../../policy/time.ts';
import { askAboutEntries } from '../../../core/batches/approvals.ts';
import { selectEntries } from '../../../core/batches/entries.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { reopenCase } from '../../../core/outbox/conclude.ts';
import { stateOf, sweepEntries } from './state.ts';

/** What was proposed is checked again as it is applied, so only the day's end stands in the way. */
export async function askAboutLeftOut(scope: CaseScope): Promise<string> {
  const { plan, sweep_date, next_file_id } = stateOf(scope);
  if (localDate(scope.now, scope.time_zone) > sweep_date)
    throw conflict("This sweep's day is over. What it left out comes back in the next one");
  const entries =
    plan && next_file_id === null
      ? await sweepEntries(scope.trx, scope.case.id, { statuses: ['rejected', 'expired'] })
      : [];
  if (entries.length === 0) throw conflict('No line of this sweep was left out');
  const reasons: Reason[] = [{ code: 'sweep_plan', policy_line: 'These lines were rejected or left out earlier.' }];
  await askAboutEntries(scope, toApprove(entries, scope.tenant.policy.currency), { reasons });
  reopenCase(scope);
  return `Asked again about lines that were left out: ${entries.length}`;
}

export const awaitsDecision = async ({ trx, case: { id } }: CaseScope): Promise<boolean> =>
  (await selectEntries(trx, id, { statuses: ['proposed'] }).first('position')) !== undefined;
