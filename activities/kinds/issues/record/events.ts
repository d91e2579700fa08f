import { conflict, refuseField } from '../../../../policy/refusal.ts';
import { type AboutOneCustomer, forOneCustomer } from '../../../core/batches/one-customer.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { unsettledAttempts } from '../../../core/payments/attempts.ts';
import { addressing, topicOf } from './answers.ts';
import { listIssues } from './listing.ts';
import { findIssue, type IssueRow, updateIssue } from './rows.ts';

export const applyToIssue = forOneCustomer(async (scope, event) => {
  const issue = await issueMeant(scope, event);
  return {
    entry_id: issue.entry_id,
    remedy_id: issue.remedy_id,
    topics: [topicOf(issue)],
    async withContact(contact) {
      await updateIssue(scope.trx, issue, { contact });
      return (await addressing(scope, issue)).to;
    },
  };
});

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
