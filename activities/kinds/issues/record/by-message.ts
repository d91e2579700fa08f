import { wordsOf } from '../../../../policy/conversations/language/words.ts';
import { complaintsIn, isPleasantry, plainWords } from '../../../../policy/issues/cues.ts';
import { orderMeant } from '../../../../policy/issues/match-order.ts';
import { LIMITS } from '../../../../policy/limits.ts';
import { shorten } from '../../../../policy/messages/shorten.ts';
import { before } from '../../../../policy/time.ts';
import type { InboxRow } from '../../../connectors/capabilities/message.ts';
import { photosIn } from '../../../core/cases/files.ts';
import { senderOf } from '../../../core/inbox/rows.ts';
import type { SenderScope } from '../../../core/inbox/sender-scope.ts';
import { customerIdsByContact } from '../../../core/retail/customers.ts';
import { searchOrders } from '../../../core/retail/orders.ts';
import { derivedId } from '../../../files/hashes.ts';
import { accountOfIssue, screenForHarm } from '../../safety/commands.ts';
import { receiveIssue } from './intake.ts';
import { findIssue, type IssueRow, updateIssue } from './rows.ts';

/** People send a complaint in pieces: the words, then a photo, then which item. */
const SAME_BREATH = '30m';
const RECENT_ORDERS = 20;
const TAKEN = { case_id: null };

const complains = (text: string) => complaintsIn(plainWords(text)).length > 0;

/** Makes an issue of a message about a delivered order. A greeting, a stranger and an order under way are for staff. */
export async function takeAsIssue(scope: SenderScope, message: InboxRow): Promise<typeof TAKEN | null> {
  const { trx, tenant, now } = scope;
  // Anyone can put a customer's address on an email.
  if (message.channel === 'email') return null;
  const contact = senderOf(message);
  const { sender, channel, text, english, language } = message;
  const [words, photo_file_ids] = [english ?? text, await photosIn(trx, message)];
  if (isPleasantry(words) && photo_file_ids.length === 0) return null;

  const customer_ids = await customerIdsByContact(trx, tenant, contact);
  const begun = await issueBegun(scope, customer_ids, sender);
  if (begun && !(complains(words) && complains(begun.english ?? begun.customer_text))) {
    await addTo(scope, begun, message, photo_file_ids);
    await screenForHarm(scope, accountOfIssue(begun));
    return TAKEN;
  }

  const from = before(now, tenant.policy.issues.message_window);
  const recent = await searchOrders(trx, tenant.id, { customer_ids, from }, RECENT_ORDERS);
  const order = orderMeant(
    `${text} ${english ?? ''}`,
    recent.filter(({ status }) => status !== 'cancelled'),
  );
  if (order?.status !== 'delivered') return null;

  // The id follows from what was said, so saying it again is no second issue.
  const issue_id = `${channel}-${derivedId(order.id, ...wordsOf(text), ...photo_file_ids)}`;
  const earlier = await findIssue(trx, { tenant_id: tenant.id, id: issue_id });
  // Whoever says it again after their answer is not satisfied with it.
  if (earlier) return earlier.answer_id === null ? TAKEN : null;

  const request = { issue_id, order_id: order.id, customer_text: text, photo_file_ids, channel, language };
  const { queued } = await receiveIssue(scope, order, request, { english, contact });
  if (queued) scope.queued.push(queued);
  return TAKEN;
}

/** The sender's latest issue, while no batch has taken it. */
const issueBegun = ({ trx, tenant, now }: SenderScope, customer_ids: string[], sender: string) =>
  trx('issues')
    .where({ tenant_id: tenant.id, case_id: null })
    .whereIn('customer_id', customer_ids)
    .whereRaw("contact ->> 'phone' = ? and received_at > ?", [sender, before(now, SAME_BREATH)])
    .orderBy('position', 'desc')
    .forNoKeyUpdate()
    .first();

function addTo({ trx }: SenderScope, issue: IssueRow, { text, english, language }: InboxRow, photos: string[]) {
  const join = (said: string, more: string) =>
    said.includes(more) ? said : shorten(`${said}\n${more}`.trim(), LIMITS.text_length);
  return updateIssue(trx, issue, {
    customer_text: join(issue.customer_text, text),
    english: (issue.english ?? english) && join(issue.english ?? issue.customer_text, english ?? text),
    language: issue.language ?? language,
    photo_file_ids: [...new Set([...issue.photo_file_ids, ...photos])].slice(0, LIMITS.files_per_request),
  });
}
