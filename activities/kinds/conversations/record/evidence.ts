import type { Action } from '../../../../policy/conversations/claims.ts';
import type { Evidence } from '../../../../policy/conversations/reply-check.ts';
import { isReturn } from './returns.ts';
import { type ConversationScope, withSpecialist } from './state.ts';
import { type WriteRow, writesOf } from './writes.ts';

function actionsOf({ tool, plan }: WriteRow): Action[] {
  if (tool.endsWith('_address')) return ['address'];
  if (tool === 'create_return_label') return ['label'];
  const money: Action[] = plan.claim && (plan.supplies?.difference_minor ?? -1) < 0 ? ['refund'] : [];
  if (tool === 'cancel_order') return ['cancellation', ...money];
  return [
    ...money,
    ...(plan.supplies ? (['replacement'] as const) : []),
    ...(isReturn(tool, plan) ? (['return'] as const) : []),
  ];
}

/** All that a reply may claim at this moment. */
export async function evidenceOf(scope: ConversationScope): Promise<Evidence> {
  const { shown, turn } = scope.memory;
  const writes = await writesOf(scope);
  const actions = [...shown.actions];
  if (withSpecialist(scope) || turn?.must_hand_off) actions.push('handoff');
  if (writes.some(({ status, tool, plan }) => ['underway', 'done'].includes(status) && isReturn(tool, plan)))
    actions.push('return');
  return {
    ...shown,
    currency: scope.tenant.policy.currency,
    actions,
    proposed: writes.filter(({ status }) => status === 'proposed' || status === 'underway').flatMap(actionsOf),
    passages: shown.passages.map(({ text }) => text),
  };
}
