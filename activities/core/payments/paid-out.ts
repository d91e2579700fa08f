import type { CaseEventOf } from '../../../policy/contracts/events.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { canBeMarkedPaid } from '../../../policy/ledger/tenders.ts';
import { formatMoney, sum } from '../../../policy/money.ts';
import { conflict, forbidden } from '../../../policy/refusal.ts';
import { worksAt } from '../../../policy/staff/permissions.ts';
import type { CaseScope } from '../cases/scope.ts';
import { getRemedy } from '../ledger/remedies.ts';
import { requireLocation } from '../retail/locations.ts';
import { currentAttempts, refreshRemedy, replaceAttempt, unflagPayments, updateAttempt } from './attempts.ts';

const BY_PERSON = { method: 'other', paid_by: 'person' } as const;

/** A person has paid what was theirs to pay, and what a provider refused. */
export async function confirmPaidOut(
  scope: CaseScope,
  { amount_minor: handed_minor, location_id: given_id }: CaseEventOf<'paid_out'>,
  staff: Staff | undefined,
  only?: { remedy_id: string },
): Promise<number> {
  if (given_id) await requireLocation(scope.trx, scope.tenant.id, given_id);
  if (given_id && staff && !worksAt(staff, given_id)) throw forbidden(`You do not work at ${given_id}`);
  const location_id = given_id ?? (staff?.location_ids?.length === 1 ? staff.location_ids[0] : undefined);

  const attempts = await currentAttempts(scope.trx, only ?? { case_id: scope.case.id });
  const due = attempts.filter(canBeMarkedPaid);
  if (due.length === 0) throw conflict('Nothing on this case is waiting to be paid out by a person');
  // Another part may have failed since they looked, and nobody has handed that over.
  const due_minor = sum(due.map(({ amount_minor }) => amount_minor));
  if (handed_minor != null && handed_minor !== due_minor) {
    const money = (minor: number) => formatMoney(minor, scope.tenant.policy.currency);
    throw conflict(`${money(due_minor)} is to be paid out in all, and not ${money(handed_minor)}`);
  }

  for (const attempt of due) {
    const remedy = await getRemedy(scope.trx, attempt.remedy_id);
    const byPerson = attempt.status === 'awaiting_person' ? attempt : await replaceAttempt(scope, attempt, BY_PERSON);
    await updateAttempt(scope, remedy, byPerson, {
      status: 'settled',
      handed_over_by: staff?.id ?? null,
      ...(location_id && { location_id }),
    });
    await refreshRemedy(scope, remedy);
  }
  await unflagPayments(scope);
  return due_minor;
}
