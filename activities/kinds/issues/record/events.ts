import type { CaseEventOf } from '../../../../policy/contracts/events.ts';
import type { Staff } from '../../../../policy/contracts/staff.ts';
import { formatMoney } from '../../../../policy/money.ts';
import { conflict, refuseField } from '../../../../policy/refusal.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { normalised } from '../../../core/outbox/queue.ts';
import { markToldInPerson, retell } from '../../../core/outbox/telling.ts';
import { payAnotherWay } from '../../../core/payments/another-way.ts';
import { confirmPaidOut, unsettledAttempts } from '../../../core/payments/attempts.ts';
import { addressing, topicOf } from './answers.ts';
import { listIssues } from './listing.ts';
import { findIssue, type IssueRow, updateIssue } from './rows.ts';

type AboutOneCustomer = CaseEventOf<'paid_out' | 'pay_another_way' | 'told_in_person' | 'contact'>;

/** On a batch, paying or telling one customer must never count for the others. Returns what to note about it. */
export async function applyToIssue(
  scope: CaseScope,
  event: AboutOneCustomer,
  _actor: string,
  staff?: Staff,
): Promise<string> {
  const issue = await issueMeant(scope, event);
  const [topic, customer] = [topicOf(issue), `the customer of entry ${issue.entry_id}`];
  if (event.type === 'contact') {
    await updateIssue(scope.trx, issue, { contact: event.contact });
    await retell(scope, { topic, recipient: normalised((await addressing(scope, issue)).to, scope) });
    return `Added a way to reach ${customer}`;
  }
  if (event.type === 'told_in_person') {
    await markToldInPerson(scope, topic);
    return `Told ${customer} in person`;
  }
  const only = { remedy_id: issue.remedy_id ?? '' };
  if (event.type === 'pay_another_way') return `${await payAnotherWay(scope, event, only)}, for ${customer}`;
  const amount_minor = await confirmPaidOut(scope, event, staff, only);
  if (event.told_in_person) await markToldInPerson(scope, topic);
  return `Paid out ${formatMoney(amount_minor, scope.tenant.policy.currency)} to ${customer}`;
}

/** The entry may be left out where only one is waiting for this. */
async function issueMeant(
  { trx, tenant, case: { id: case_id } }: CaseScope,
  event: AboutOneCustomer,
): Promise<IssueRow> {
  if (event.entry_id) {
    const named = await findIssue(trx, { entry_id: event.entry_id, case_id });
    if (!named) throw refuseField('entry_id', 'is not an entry that this batch holds');
    return named;
  }
  const [only, another] =
    event.type === 'paid_out' || event.type === 'pay_another_way'
      ? await trx('issues').whereIn(
          'remedy_id',
          (await unsettledAttempts(trx, case_id)).map(({ remedy_id }) => remedy_id),
        )
      : (await listIssues(trx, { tenant_id: tenant.id }, { case_id, untold: true, limit: 2 })).items;
  if (another) throw refuseField('entry_id', 'this batch has several customers waiting, so name the entry');
  if (!only) throw conflict('No customer of this batch is waiting for this');
  return only;
}
