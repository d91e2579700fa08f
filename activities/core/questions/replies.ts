import { readChoice } from '../../../policy/messages/choices.ts';
import { phrase } from '../../../policy/messages/render.ts';
import { harmIn } from '../../../policy/safety/harm.ts';
import type { Addressed } from '../../connectors/capabilities/message.ts';
import { defer } from '../cases/deferred.ts';
import { kindOf } from '../cases/kind.ts';
import { type CaseScope, nextId } from '../cases/scope.ts';
import { contactOf } from '../outbox/contact.ts';
import { recipientKey, tellCustomer } from '../outbox/queue.ts';
import { askStaffToAnswer } from '../outbox/tasks.ts';
import { expireQuestion, numbered, questionsOfCase, updateOpenQuestion } from './questions.ts';

export interface Reply {
  text: string;
  /** `api` for one that staff or another system passed on. */
  channel: string;
  file_ids?: string[];
  /** What to read the choice from, if not `text`: a translation, or the number of a button. */
  read_as?: string;
  /** The position of the message that it answers, where its channel says. */
  answers_position?: number;
  /** When it reached us, if that was before now. */
  received_at?: Date;
}

/** Keeps what the customer said among the case's messages. */
export async function storeInbound(
  scope: CaseScope,
  { text, channel, file_ids = [], answers_position }: Reply,
  sender?: Exclude<Addressed, { audience: 'staff' }>,
): Promise<string> {
  const { trx, tenant, now } = scope;
  const from = sender ?? { audience: 'customer', recipient: await contactOf(scope) };
  const id = await nextId(scope, 'messages', 'message');
  await trx('messages').insert({
    id,
    tenant_id: tenant.id,
    case_id: scope.case.id,
    direction: 'in',
    ...from,
    recipient_key: recipientKey(from),
    template: 'reply',
    params: {},
    language: from.recipient.language ?? tenant.policy.messages.default_language,
    subject: '',
    text,
    file_ids,
    answers_position,
    status: 'received',
    channel,
    attempted: true,
    created_at: now,
    due_at: now,
    expires_at: now,
  });
  return id;
}

/** Answers the case's open question, if the reply plainly does. Returns what to note about it. */
export async function receiveReply(scope: CaseScope, reply: Reply): Promise<string> {
  const subject_id = await storeInbound(scope, reply);
  // A bare "yes" or "2" is not worth a model's time.
  if (harmIn(reply.text) || /\S\s+\S+\s+\S/.test(reply.text))
    await defer(scope.trx, { tenant_id: scope.tenant.id, type: 'report_harm', subject_id });
  const heard = kindOf(scope.case).onReply?.(scope, reply.read_as ?? reply.text);
  if (heard) return heard;
  const question = (await questionsOfCase(scope.trx, scope.case.id)).at(-1);
  // An answer is late by the clock, even if no worker was there to run the timer.
  const overdue = question?.status === 'open' && question.expires_at < (reply.received_at ?? scope.now);
  if (overdue) await expireQuestion(scope, question);
  const choice = question && readChoice(reply.read_as ?? reply.text, question.options);

  if (question?.status !== 'open' || overdue) {
    const too_late = choice && choice.value !== question.answer;
    if (too_late) await tellCustomer(scope, phrase('answer_too_late', {}), { topic: null });
    if (!choice || too_late) await askStaffToAnswer(scope);
    return too_late ? 'The customer answered after the choice was made' : 'The customer wrote';
  }
  if (choice) {
    await updateOpenQuestion(scope.trx, { id: question.id }, { status: 'answered', answer: choice.value });
    return `The customer chose ${choice.value}`;
  }

  await updateOpenQuestion(scope.trx, { id: question.id }, { unclear_replies: question.unclear_replies + 1 });
  if (question.unclear_replies > 0) await askStaffToAnswer(scope);
  else
    await tellCustomer(scope, phrase('answer_unclear', { options: numbered(question.options) }), {
      topic: null,
      expires_at: question.expires_at,
      choices: question.options.map(({ label }) => label),
    });
  return "The customer's answer was unclear";
}
