import { DRAFT_LANGUAGES, keepsToNotice, type Notice } from '../../../../policy/late-orders/draft.ts';
import type { Cause } from '../../../../policy/late-orders/stages.ts';
import { whyUnstoppable } from '../../../../policy/late-orders/stopping.ts';
import { type Phrase, phrase, render } from '../../../../policy/messages/render.ts';
import type { MessageRow } from '../../../connectors/capabilities/message.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { readerOf } from '../../../core/outbox/contact.ts';
import { updateMessage } from '../../../core/outbox/rows.ts';
import { modelStep } from '../../../core/steps/model-step.ts';
import { step } from '../../../core/steps/step.ts';
import { lockOwnOrder, ORDER_TOPIC, stateOf, tellOfOrder, updateState } from '../record/state.ts';
import { draftLateNotice } from './model-tasks.ts';

export const noticeStep = (stage: Cause): string => `notice ${stage}`;

interface Wording {
  template: Phrase;
  notice: Notice;
  expires_at: Date | undefined;
}

/** Null if the order has meanwhile arrived, been stopped, caught up or moved on to another cause. */
async function wordingFor(scope: CaseScope, stage: Cause, { with_eta = true } = {}): Promise<Wording | null> {
  const { tenant, now } = scope;
  const state = stateOf(scope);
  if (!state.at_risk || state.order_status !== 'underway' || state.stage !== stage) return null;

  const time = with_eta && state.revised_eta && new Date(state.revised_eta) > now ? state.revised_eta : null;
  const recall = tenant.policy.late_orders.cancel_until === 'delivery';
  const stoppable = whyUnstoppable(await lockOwnOrder(scope), { recall }) === null;
  const words = phrase('late_cancel_words', {});
  const when = time ? phrase('late_eta', { eta: { time } }) : phrase('late_no_eta', {});
  const template = phrase('late_notice', {
    why: [phrase(`late_${stage}`, {})],
    when: [when],
    way_out: [stoppable ? phrase('late_may_cancel', { words: [words] }) : phrase('late_on_its_way', {})],
  });

  const { policy } = tenant;
  const reader = await readerOf(scope);
  const standard = render(template, reader);
  const notice = {
    text: standard.text,
    language: standard.language,
    shop: policy.name,
    eta: render(when, reader).values.eta ?? null,
    cancel_words: stoppable ? render(words, reader).text : null,
  };
  return { template, notice, expires_at: time ? new Date(time) : undefined };
}

/** The draft is held against the facts as they are now, which may have changed while the model wrote. */
async function sendNotice(scope: CaseScope, stage: Cause, draft: string | null): Promise<void> {
  const wording = await wordingFor(scope, stage);
  if (!wording) return;
  const { template, notice, expires_at } = wording;
  const drafted = draft !== null && draft !== notice.text && keepsToNotice(draft, notice);
  updateState(scope, { told_eta: expires_at?.toISOString() ?? null });
  const news = drafted ? { ...phrase('late_notice_drafted', { text: draft }), stands_for: template } : template;
  await tellOfOrder(scope, news, { expires_at });
}

/**
 * A notice that has not left is worth nothing once its ETA has passed or its order has ended. The customer then gets
 * one that names no time, or an apology for a late delivery, or nothing.
 */
export async function retireStaleNotice(scope: CaseScope, messages: MessageRow[]): Promise<void> {
  const { at_risk, stage, told_eta, order_status } = stateOf(scope);
  const said = messages.filter(({ topic }) => topic === ORDER_TOPIC);
  const unsent = said.filter(
    ({ template, status }) => template.startsWith('late_notice') && ['queued', 'failed', 'dropped'].includes(status),
  );

  if (order_status !== 'underway' || !at_risk) {
    for (const notice of unsent) await updateMessage(scope.trx, notice, { status: 'dropped', topic: null });
    const untold = unsent.length === said.length;
    if (at_risk && order_status === 'delivered' && untold) await tellOfOrder(scope, phrase('late_delivered', {}));
  } else if (unsent.at(-1) === said.at(-1) && stage !== null && told_eta !== null && new Date(told_eta) <= scope.now) {
    const wording = await wordingFor(scope, stage, { with_eta: false });
    updateState(scope, { told_eta: null });
    if (wording) await tellOfOrder(scope, wording.template);
  }
}

export function noticeActivities(dependencies: Dependencies) {
  return {
    draftLateNotice: (case_id: string, stage: Cause): Promise<void> =>
      modelStep(dependencies, case_id, noticeStep(stage), {
        task: draftLateNotice,
        async input(scope) {
          const wording = await wordingFor(scope, stage);
          return wording && DRAFT_LANGUAGES.includes(wording.notice.language) ? wording.notice : null;
        },
        apply: (scope, answer) => sendNotice(scope, stage, answer?.answered ? answer.output.message : null),
      }),

    /** The same step as `draftLateNotice`, so only one of the two ever sends. */
    sendStandardLateNotice: (case_id: string, stage: Cause): Promise<void> =>
      step(dependencies.db, case_id, noticeStep(stage), (scope) => sendNotice(scope, stage, null)),
  };
}
