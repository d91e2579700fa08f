import { KINDS } from '../../../policy/case-kinds.ts';
import { referenceOf } from '../../../policy/case-protocol.ts';
import { wordsOfChoice } from '../../../policy/conversations/choices.ts';
import { readButtonId } from '../../../policy/messages/buttons.ts';
import { phrase } from '../../../policy/messages/render.ts';
import {
  bestReading,
  letterOf,
  MOST_TO_ASK_ABOUT,
  namedIn,
  picksAnOption,
  readLetter,
  routeReply,
} from '../../../policy/messages/route-reply.ts';
import { shorten } from '../../../policy/messages/shorten.ts';
import { after } from '../../../policy/time.ts';
import type { InboxRow } from '../../connectors/capabilities/message.ts';
import { photosIn } from '../../core/cases/files.ts';
import { inboxOfSender, updateInbound } from '../../core/inbox/rows.ts';
import type { SenderScope } from '../../core/inbox/sender-scope.ts';
import { findAttempt } from '../../core/outbox/outcomes.ts';
import { tellCustomerWithoutCase } from '../../core/outbox/queue.ts';
import { lateOrderToCancel } from '../../kinds/late-orders/record/inbound.ts';
import { awaitedFrom, type AwaitedRow, type Context, contextOf } from './awaited.ts';
import { type Batch, giveTo, inChat, photosFor, readingsOf, refuseOutdated, reply } from './give.ts';
import { showToStaff, takeUnprompted } from './unprompted.ts';

/** After that, staff get the message that the customer never said more about. */
const WAIT_FOR_WHICH = '30m';
/** For so long after a question's deadline, a reply that picks one of its options is taken for a late answer. */
const LATE_ANSWERS = '24h';

/** Gives the batch to the question that it answers, asks which that is, or finds that it answers none. */
export async function route(scope: SenderScope, batch: Batch): Promise<void> {
  const { trx, now } = scope;
  const [message] = batch;
  const photos = await photosOf(scope, batch);
  const said = { readings: readingsOf(batch), has_photos: photos.length > 0 };
  const button = readButtonId(message.button ?? '');
  const quoted = await quotedBy(scope, message, button?.message_position);

  if (quoted && KINDS[quoted.kind].has_chat && quoted.choices.length > 0) {
    const tapped = button ? quoted.choices[button.option - 1] : undefined;
    return giveTo(scope, batch, quoted.case_id, inChat(quoted.position, tapped && wordsOfChoice(tapped)));
  }
  if (quoted && quoted.choices.length > 0 && !said.has_photos) {
    const outdated = quoted.position < (quoted.question_position ?? 0);
    const reading = button ? String(button.option) : bestReading(said.readings, quoted.options);
    return giveTo(scope, batch, quoted.case_id, outdated ? refuseOutdated : reply(reading));
  }

  const all = await awaitedFrom(trx, message);
  const held = await inboxOfSender(trx, message, 'asked_which');
  if (!said.has_photos && (await settleWhich(scope, message, held, all))) return;

  const last = quoted ?? (await contextOf(trx, message));
  const incoming = { ...said, follows: last?.case_id, quotes: Boolean(quoted), has_question: all.length > 0 };
  const late = await lateOrderToCancel(trx, incoming, now);
  if (late) return giveTo(scope, batch, late.case_id, reply(late.reading));

  const routed = routeReply(said, quoted ? all.filter(({ case_id }) => case_id === quoted.case_id) : all);
  if (routed && 'ask' in routed) return askWhich(scope, batch, routed.ask, held);
  if (routed) {
    const take = routed.to.options === null && said.has_photos ? photosFor(photos) : reply(routed.reading);
    return giveTo(scope, batch, routed.to.case_id, take);
  }

  const recent = last?.question_expires_at && after(last.question_expires_at, LATE_ANSWERS) > now;
  const seen = last && last.position >= (last.question_position ?? Infinity);
  if (recent && seen && picksAnOption(said.readings, last.options)) {
    return giveTo(scope, batch, last.case_id, reply(bestReading(said.readings, last.options)));
  }
  // Whoever judges the goods takes more photos, although none were asked for.
  if (said.has_photos && last?.waiting_for === 'approval' && KINDS[last.kind].takes_photos)
    return giveTo(scope, batch, last.case_id, photosFor(photos));
  for (const each of batch) await takeUnprompted(scope, each);
}

async function photosOf({ trx }: SenderScope, batch: InboxRow[]): Promise<string[]> {
  const photos: string[] = [];
  for (const message of batch) photos.push(...(await photosIn(trx, message)));
  return photos;
}

/** Only ever a message that went to this very number. */
async function quotedBy({ trx }: SenderScope, message: InboxRow, position?: number): Promise<Context | undefined> {
  if (position !== undefined) return contextOf(trx, message, { position });
  const attempt = message.replies_to && (await findAttempt(trx, message.tenant_id, message.replies_to));
  return attempt ? contextOf(trx, message, { id: attempt.id }) : undefined;
}

/** Asks once. More photos join those that wait; more words that say no more go to staff, with all that waits. */
async function askWhich(scope: SenderScope, batch: Batch, possible: AwaitedRow[], held: InboxRow[]): Promise<void> {
  const [{ id, channel, sender: phone, file_ids }] = batch;
  const [asked] = held;
  if ((asked && file_ids.length === 0) || possible.length > MOST_TO_ASK_ABOUT) {
    for (const message of [...held, ...batch]) await showToStaff(scope, message);
    return;
  }
  const due_at = after(scope.now, WAIT_FOR_WHICH);
  const offered_case_ids = asked?.offered_case_ids ?? possible.map(({ case_id }) => case_id);
  for (const message of batch)
    await updateInbound(scope.trx, message, { status: 'asked_which', offered_case_ids, due_at });
  if (asked) return;

  const requests = possible.map(({ case_id, text }, index) => {
    const opening = text.replace(`${scope.tenant.policy.name}: `, '').replace(/(\n|(?<=[.?।]) ).*/s, '');
    return `${letterOf(index)}. ${referenceOf(case_id)}: ${shorten(opening, 160)}`;
  });
  const to = { phone, language: possible[0]?.recipient.language };
  const question = phrase('which_question', { requests: requests.join('\n') });
  const options = { channel, expires_at: due_at };
  scope.queued.push(await tellCustomerWithoutCase({ ...scope, key: `${id} which` }, to, question, options));
}

/** If this message says which case the held ones were for, gives them to it. */
async function settleWhich(
  scope: SenderScope,
  message: InboxRow,
  held: InboxRow[],
  open: AwaitedRow[],
): Promise<boolean> {
  const [first, ...more] = held;
  if (!first) return false;
  // A question may have ended since we asked. Its case then says so itself.
  const offered = first.offered_case_ids.map(
    (case_id) => open.find((awaited) => awaited.case_id === case_id) ?? { case_id, order_id: null, options: null },
  );
  const lettered = readLetter(message.text, offered.length);
  const { to, rest } = lettered ? { ...lettered, to: offered[lettered.index] } : (namedIn(message.text, offered) ?? {});
  if (!to) return false;

  const photos = await photosOf(scope, held);
  const readings = [rest ?? '', ...readingsOf([first, ...more])].filter(Boolean);
  const take = photos.length > 0 && to.options === null ? photosFor(photos) : reply(bestReading(readings, to.options));
  await giveTo(scope, [first, ...more, message], to.case_id, take);
  return true;
}
