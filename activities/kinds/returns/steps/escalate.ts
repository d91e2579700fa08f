import type { Reason } from '../../../../policy/approvals/reasons.ts';
import { type Phrase, phrase } from '../../../../policy/messages/render.ts';
import type { Resolution } from '../../../../policy/returns/contracts.ts';
import { isMixed, itemsOf } from '../../../../policy/returns/items.ts';
import { localDate } from '../../../../policy/time.ts';
import { type ApprovalRequest, requestApproval } from '../../../core/approvals/requests.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { namedItems } from '../record/named-items.ts';
import { requestOf, stateOf, updateState } from '../record/state.ts';
import { liveItems } from '../record/wish.ts';

/** Grounds on which a withdrawal may be worth less than was paid. */
const LOWERS_A_WITHDRAWAL = ['worn', 'damaged', 'condition_disputed', 'ineligible_category', 'outside_window'];

/** What an approver may turn the return into. A withdrawal, a bonus and a choice by item are the customer's own. */
function resolutionsFor(scope: CaseScope, { remedy, brief }: ApprovalRequest): Resolution[] {
  const opening = requestOf(scope);
  const { withdrawal, terms } = stateOf(scope);
  const items = itemsOf(opening);
  if (withdrawal || terms?.bonus_minor || isMixed(items) || brief?.inspected) return [];
  const may_exchange = !remedy?.owed && items.some((item) => item.resolution === 'exchange' || item.exchange_sku);
  return [
    ...(opening.gift ? [] : (['refund'] as const)),
    'store_credit',
    ...(may_exchange ? (['exchange'] as const) : []),
  ];
}

/** Puts the return in the supervisors' queue with all that is known, and tells the customer. */
export async function escalate(
  scope: CaseScope,
  request: ApprovalRequest,
  news: Phrase | null = phrase('return_escalated', {}),
): Promise<string> {
  const { tried, photo_file_ids, withdrawal } = stateOf(scope);
  updateState(scope, { escalation_reason: request.reasons[0]?.code ?? null });
  if (news) await tellCustomer(scope, news);
  const brief = {
    items: await namedItems(scope, liveItems(scope)),
    tried,
    photo_file_ids,
    resolutions: resolutionsFor(scope, request),
    ...(withdrawal && {
      refund_due_at: withdrawal.refund_due_at,
      lowerable: request.reasons.some(({ code }) => LOWERS_A_WITHDRAWAL.includes(code)),
    }),
    ...request.brief,
  };
  const due_on = withdrawal && localDate(new Date(withdrawal.refund_due_at), scope.time_zone);
  const by_law: Reason[] = due_on
    ? [{ code: 'withdrawal', policy_line: `This is a withdrawal. Nobody may refuse it, and it is due by ${due_on}.` }]
    : [];
  return requestApproval(scope, { ...request, reasons: [...request.reasons, ...by_law], brief });
}
