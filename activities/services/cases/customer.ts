import { KINDS } from '../../../policy/case-kinds.ts';
import type { CustomerEvent } from '../../../policy/contracts/customer-page.ts';
import { wordsOfChoice } from '../../../policy/conversations/choices.ts';
import { conflict, refuseField } from '../../../policy/refusal.ts';
import { commandCase, type CommandContext } from '../../core/cases/commands.ts';
import { applyEvent } from '../../core/cases/events.ts';
import type { CaseScope } from '../../core/cases/scope.ts';
import { questionsOfCase } from '../../core/questions/questions.ts';
import { receiveReply } from '../../core/questions/replies.ts';
import { hashOf } from '../../files/hashes.ts';
import { receiveInConversation } from '../../kinds/conversations/record/incoming.ts';
import { kindsPartOf, requireWantsPhotos } from './customer-view.ts';
import { takeEffect } from './event-effects.ts';

const actor = 'customer';

export async function sendCustomerEvent(context: CommandContext, case_id: string, event: CustomerEvent): Promise<void> {
  const type = event.type === 'choice' ? 'reply' : event.type;
  // A key of its own kind, so that a customer cannot use up an id that staff will send.
  const key = `customer:${hashOf(event.event_id)}`;
  await commandCase(context, case_id, (scope) =>
    applyEvent(scope, { key, type, actor, body: event }, async () => {
      if (event.type === 'photos') await requireWantsPhotos(scope.trx, scope.case);
      const is_about_parcel = event.type === 'cancel' || event.type === 'method' || event.type === 'sent';
      if (is_about_parcel && !(await kindsPartOf(scope.trx, scope.case)).parcel)
        throw conflict('This case expects no parcel');
      return event.type === 'choice' ? choose(scope, event) : takeEffect(scope, event, actor);
    }),
  );
}

/** A tap names its question, so a page that is out of date cannot answer a newer one. */
async function choose(scope: CaseScope, { question_id, value }: Extract<CustomerEvent, { type: 'choice' }>) {
  if (KINDS[scope.case.kind].has_chat) {
    const { quick_replies } = await kindsPartOf(scope.trx, scope.case);
    if (quick_replies?.question_id !== question_id) throw conflict('This question is no longer open');
    if (!quick_replies.labels.includes(value)) throw refuseField('value', 'is not one of the options');
    return receiveInConversation(scope, { text: wordsOfChoice(value), channel: 'api' });
  }
  const question = (await questionsOfCase(scope.trx, scope.case.id)).at(-1);
  if (question?.id !== question_id || question.status !== 'open') throw conflict('This question is no longer open');
  const option = question.options.find((candidate) => candidate.value === value);
  if (!option) throw refuseField('value', 'is not one of the options');
  return receiveReply(scope, {
    text: option.label,
    read_as: `${question.options.indexOf(option) + 1}`,
    channel: 'api',
  });
}
