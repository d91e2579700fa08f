import { type Ended, explain, isRefusal } from '../../../policy/approvals/explain.ts';
import { type Phrase, phrase } from '../../../policy/messages/render.ts';
import { type ApprovalRow, approvalsOfCase, getApproval } from '../cases/approval-rows.ts';
import type { CaseScope } from '../cases/scope.ts';
import { hasOneCustomer } from '../outbox/customer-links.ts';
import { tellCustomer } from '../outbox/queue.ts';

async function withFacts({ trx }: CaseScope, approval: ApprovalRow): Promise<Ended> {
  const { case_id, remedy_id, status, decision } = approval;
  const plain_yes = status === 'approved' && decision?.amount_minor == null;
  if (remedy_id === null || plain_yes) return { ...approval, kind: null, facts: {} };
  const [remedy, decided] = await Promise.all([
    trx('remedies').where({ id: remedy_id }).first<Pick<Ended, 'kind'>>('kind'),
    trx('audit_log')
      .where({ case_id, actor: 'policy' })
      .whereRaw("result ->> 'remedy_id' = ? and facts -> 'returned_on' is not null", [remedy_id])
      .orderBy('position', 'desc')
      .first<Pick<Ended, 'facts'> | undefined>('facts'),
  ]);
  return { ...approval, kind: remedy.kind, facts: decided?.facts ?? {} };
}

/** For a case that has many customers, and so answers each by itself. */
export const explanationOf = async (scope: CaseScope, approval_id: string | null): Promise<Phrase[]> =>
  approval_id === null
    ? []
    : explain(await withFacts(scope, await getApproval(scope.trx, approval_id)), scope.tenant.policy);

/** To follow the message that says no: why the case's requests were refused, or the one about this remedy. */
export async function whyRefused(scope: CaseScope, remedy_id?: string): Promise<Phrase[]> {
  const why: Phrase[] = [];
  for (const approval of await approvalsOfCase(scope.trx, scope.case.id)) {
    if (remedy_id !== undefined && approval.remedy_id !== remedy_id) continue;
    const ended = await withFacts(scope, approval);
    if (isRefusal(ended)) why.push(...explain(ended, scope.tenant.policy));
  }
  return why;
}

/**
 * Tells the customer of a lowered amount, and passes on the approver's words. A refusal is left to the message that
 * ends the request, unless the case `goes_on` and so has none.
 */
export async function explainDecision(scope: CaseScope, approval: ApprovalRow, { goes_on = false } = {}) {
  if (!hasOneCustomer(scope.case) || approval.status === 'photos_requested') return;
  const ended = await withFacts(scope, approval);
  const more = isRefusal(ended) && !goes_on ? [] : explain(ended, scope.tenant.policy);
  if (more.length > 0) await tellCustomer(scope, { ...phrase('about_decision', {}), more }, { topic: approval.id });
}
