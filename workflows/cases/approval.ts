import type { Verdict } from '../../activities/core/approvals/apply.ts';
import { coreProxies } from '../shared/activities.ts';
import type { RunningCase } from './running-case.ts';

const { database } = coreProxies;

/**
 * Waits for a person, through reminder, escalation and deadline. By the time it returns, the approval's remedy has
 * been authorised, lowered or released to match. Money that is owed is asked for again until someone answers for it.
 */
export async function awaitApproval(aCase: RunningCase, approval_id: string): Promise<Verdict> {
  await aCase.until(
    () => database.checkApproval(aCase.id, approval_id),
    (alarm) => database.chaseApproval(aCase.id, approval_id, alarm.number),
  );
  const verdict = await database.applyApproval(aCase.id, approval_id);
  return 'ask_again' in verdict ? awaitApproval(aCase, verdict.ask_again) : verdict;
}
