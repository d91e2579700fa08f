import { KINDS } from '../../../policy/case-kinds.ts';
import type { Alarm } from '../../../policy/case-protocol.ts';
import type { Attention, WaitingFor } from '../../../policy/contracts/cases.ts';
import { phrase } from '../../../policy/messages/render.ts';
import { durationMs } from '../../../policy/time.ts';
import type { CaseScope } from '../cases/scope.ts';
import { tellStaff } from './queue.ts';

/** Puts the case on the "needs attention" list and tells staff, once unless `again`. Returns whether it told them. */
export async function flag(
  scope: CaseScope,
  reason: Exclude<Attention, 'staff_untold'>,
  { again = false } = {},
): Promise<boolean> {
  const { attention, waiting_for, kind } = scope.case;
  if (attention.includes(reason) && !again) return false;
  scope.case.attention = [...new Set([...attention, reason])];
  const alert = phrase(`attention_${reason}`, { waiting_for: waiting_for ?? '' });
  await tellStaff(scope, alert, { role: KINDS[kind].alert_role });
  return true;
}

export function unflag(scope: CaseScope, ...reasons: Attention[]): void {
  const kept = scope.case.attention.filter((reason) => !reasons.includes(reason));
  if (kept.length < scope.case.attention.length) scope.case.attention = kept;
}

/** When staff are next told that this wait has gone on too long. */
export function overdueAlarm({ case: aCase, tenant, now }: CaseScope, waiting_for: WaitingFor): Alarm {
  const { after, repeat_every } = tenant.policy.overdue;
  const [since, number] = aCase.waiting_for === waiting_for ? [aCase.waiting_since ?? now, aCase.chases] : [now, 0];
  const at_ms = since.getTime() + durationMs(after) + number * durationMs(repeat_every);
  return { at_ms, number, summary: `Tell staff that ${waiting_for} is overdue` };
}

export async function chaseOverdue(scope: CaseScope): Promise<void> {
  scope.case.chases++;
  await flag(scope, 'overdue', { again: true });
}
