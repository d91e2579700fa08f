import { KINDS } from '../../../policy/case-kinds.ts';
import { readCode, readRating } from '../../../policy/conversations/digits.ts';
import { phrase } from '../../../policy/messages/render.ts';
import { bestReading } from '../../../policy/messages/route-reply.ts';
import { shorten } from '../../../policy/messages/shorten.ts';
import { before } from '../../../policy/time.ts';
import type { InboxRow, MessageRow } from '../../connectors/capabilities/message.ts';
import { THROUGH_A_LIST } from '../../connectors/imap/mail.ts';
import { photosIn } from '../../core/cases/files.ts';
import { requireCase } from '../../core/cases/queries.ts';
import type { CaseRow } from '../../core/cases/scope.ts';
import type { SenderScope } from '../../core/inbox/sender-scope.ts';
import { isWithItsCustomer } from '../../core/outbox/customer-links.ts';
import { findMessage, getMessage } from '../../core/outbox/rows.ts';
import { assignTask } from '../../core/outbox/tasks.ts';
import { questionsOfCase } from '../../core/questions/questions.ts';
import { storeInbound } from '../../core/questions/replies.ts';
import { giveTo, inChat, photosFor, readingsOf, refuseOutdated, reply, type Take } from './give.ts';
import { showToStaff, takeUnprompted } from './unprompted.ts';

/** Beyond this, a sender is taken for a machine that does not say so, and only people see its mail. */
const MAILS_PER_HOUR = 20;

async function isFlooding({ trx, now }: SenderScope, { tenant_id, sender_key }: InboxRow): Promise<boolean> {
  const recent = trx('inbox').where({ tenant_id, sender_key }).where('received_at', '>', before(now, '1h'));
  return (await recent.offset(MAILS_PER_HOUR).first('id')) !== undefined;
}

export async function routeMail(scope: SenderScope, message: InboxRow): Promise<void> {
  const { trx, tenant } = scope;
  const answered = message.replies_to === null ? undefined : await findMessage(trx, message.replies_to);
  const is_unread = !message.text && message.file_ids.length === 0;
  const is_listed = !answered && message.media_problems.includes(THROUGH_A_LIST);
  if (is_unread || is_listed || answered?.audience === 'staff' || (await isFlooding(scope, message)))
    return showToStaff(scope, message);
  if (answered?.audience === 'supplier' && answered.case_id)
    return giveTo(scope, [message], answered.case_id, fromSupplier(message));

  const aCase = answered && (await caseAnswered(scope, answered, message));
  if (!answered || !aCase) {
    const waiting = readCode(message.text) === null ? undefined : await chatAwaitingCode(scope, message);
    if (waiting) return giveTo(scope, [message], waiting.id, inChat(0));
    const supplier = await trx('suppliers')
      .where({ tenant_id: tenant.id })
      .whereRaw('lower(email) = ?', [message.sender])
      .first('id');
    return supplier ? showToStaff(scope, message) : takeUnprompted(scope, message);
  }
  if (KINDS[aCase.kind].has_chat) {
    // A copy, or a code, leaves out the chat's question, so a yes to it agrees to nothing.
    const answers_position = answered.case_id === null || answered.copy_of !== null ? 0 : answered.position;
    const is_over = aCase.outcome !== null && readRating(message.text) === null;
    if (is_over && tenant.policy.messages.unprompted === 'conversation') return takeUnprompted(scope, message, aCase);
    return giveTo(scope, [message], aCase.id, inChat(answers_position));
  }

  const photos = await photosIn(trx, message);
  const takes_photos =
    aCase.waiting_for === 'photos' || (aCase.waiting_for === 'approval' && KINDS[aCase.kind].takes_photos);
  if (photos.length > 0 && takes_photos) return giveTo(scope, [message], aCase.id, photosFor(photos));
  const question = (await questionsOfCase(trx, aCase.id)).at(-1);
  const asking = question?.message_id ? await getMessage(trx, question.message_id) : undefined;
  if (asking && answered.position < asking.position && answered.choices.length > 0)
    return giveTo(scope, [message], aCase.id, refuseOutdated);
  return giveTo(scope, [message], aCase.id, reply(bestReading(readingsOf([message]), question?.options ?? null)));
}

/** The mail with a code belongs to no case. An answer to it joins the conversation only if its sender began that. */
async function caseAnswered(
  { trx, tenant }: SenderScope,
  answered: MessageRow,
  { sender }: InboxRow,
): Promise<CaseRow | undefined> {
  if (answered.case_id !== null)
    return isWithItsCustomer(answered) ? requireCase(trx, tenant.id, answered.case_id) : undefined;
  const code = await trx('verification_codes')
    .where({ tenant_id: tenant.id, message_id: answered.id })
    .first('case_id');
  const chat = code?.case_id ? await requireCase(trx, tenant.id, code.case_id) : undefined;
  return chat?.contact?.email === sender ? chat : undefined;
}

/** A code proves itself, so it may come in a new mail. Once it is accepted, only the thread's secret counts again. */
const chatAwaitingCode = ({ trx, tenant, now }: SenderScope, { sender }: InboxRow) =>
  trx('verification_codes as v')
    .join('cases as c', 'c.id', 'v.case_id')
    .where({ 'v.tenant_id': tenant.id, 'c.outcome': null })
    .where('v.sent_at', '>', before(now, tenant.policy.conversations.email_code_ttl))
    .whereRaw("c.contact ->> 'email' = ? and c.state -> 'verified' = 'false'", [sender])
    .orderBy('v.position', 'desc')
    .first<{ id: string } | undefined>('c.id');

/** Its words decide nothing: a person reads them, and records the supplier's answer. */
const fromSupplier = ({ sender, english }: InboxRow): Take => ({
  type: 'reply',
  async effect(scope, written) {
    await storeInbound(scope, written, { audience: 'supplier', recipient: { email: sender } });
    const news = phrase('supplier_wrote', { said: shorten(english ?? written.text, 1000) });
    await assignTask(scope, news, { role: 'purchasing', file_ids: written.file_ids });
    return 'The supplier wrote';
  },
});
