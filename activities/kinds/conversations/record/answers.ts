import { numberedChoices } from '../../../../policy/conversations/choices.ts';
import type { ChatReply } from '../../../../policy/conversations/contracts.ts';
import { sentencesOf } from '../../../../policy/conversations/reply-check.ts';
import { freeText, type Phrase, phrase, type Reader, render } from '../../../../policy/messages/render.ts';
import { after } from '../../../../policy/time.ts';
import type { MessageRow } from '../../../connectors/capabilities/message.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { contactOf, readerOf } from '../../../core/outbox/contact.ts';
import { channelWrittenOn, tellCustomer, tellStaff } from '../../../core/outbox/queue.ts';
import { getMessage } from '../../../core/outbox/rows.ts';
import { derivedId } from '../../../files/hashes.ts';
import { type ConversationScope, nothingUnsent, stateOf, updateState, withSpecialist } from './state.ts';
import { updateWrite, type WriteRow, writesOf } from './writes.ts';

/** Adds to the next message, in words that code has chosen. */
export function announce({ memory }: ConversationScope, news: Phrase): void {
  memory.unsent.news.push(news);
}

export function askRating({ memory }: ConversationScope): void {
  memory.unsent.asks_rating ||= !memory.rating_asked;
}

const hasUnsent = ({ memory: { unsent } }: ConversationScope) =>
  unsent.text !== null || unsent.news.length > 0 || unsent.asks_rating || Boolean(unsent.choices);

/** An apology comes first and an open proposal's question last, whatever the agent wrote. */
async function compose(
  scope: ConversationScope,
  reader: Reader,
  opening: Phrase | null = null,
): Promise<{ reply: ChatReply; lines: Phrase[] }> {
  const { apology, text, news, citations, file_ids, asks_rating } = scope.memory.unsent;
  const say = (words: Phrase) => render(words, reader).text;
  const confirm = (await writesOf(scope, 'proposed')).map(({ plan }) => say(plan.question));
  const asking = confirm.length > 0;
  const choices = asking || withSpecialist(scope) ? [] : (scope.memory.unsent.choices ?? []);
  const cite = (template: 'policy_source' | 'help_source') => {
    const cited = scope.memory.shown.passages.filter(
      ({ citation, is_help }) => citations.includes(citation) && Boolean(is_help) === (template === 'help_source'),
    );
    return (
      cited.length > 0 && phrase(template, { citations: [...new Set(cited.map(({ heading }) => heading))].join('; ') })
    );
  };
  // A yes must have only one question to answer.
  const statements = (words: string) => sentencesOf(words).filter((sentence) => !/[?？]/.test(sentence));
  const said = asking && text?.match(/[?？]/) ? statements(text).join(' ') : text;
  const lines = [
    opening ?? false,
    apology && phrase('apology', {}),
    said ? freeText(said) : false,
    choices.length > 0 && freeText(numberedChoices(choices)),
    ...news,
    cite('policy_source'),
    cite('help_source'),
    asking && phrase('confirm_question', { writes: confirm.map((line) => `- ${line}`).join('\n') }),
    !asking && asks_rating && phrase('ask_rating', {}),
  ].filter((line) => typeof line === 'object');
  const reply = {
    text: lines.map(say).join('\n'),
    citations,
    confirm,
    choices,
    file_ids,
    handed_off: withSpecialist(scope),
    asks_rating: asks_rating && !asking,
  };
  return { reply, lines };
}

const OUTCOME = /^(?:write|parcel|return)_/;

/** Whoever has just written is answered at once, even at night. */
async function hasJustWritten(scope: ConversationScope): Promise<boolean> {
  const last = await scope
    .trx('messages')
    .where({ case_id: scope.case.id, direction: 'in' })
    .orderBy('position', 'desc')
    .first<Pick<MessageRow, 'created_at'>>('created_at');
  return after(last.created_at, scope.tenant.policy.conversations.idle_after) > scope.now;
}

/** Whether the chat is the only way to this customer. An address that they merely typed is never used. */
export async function isOnlyInChat(scope: CaseScope): Promise<boolean> {
  const { email, phone } = await contactOf(scope);
  return !email && !phone;
}

/** The answer as it reads in an email or a text. It leaves out the questions that only the chat can take an answer to. */
function outsideChat(scope: ConversationScope, reader: Reader, { confirm }: ChatReply): string {
  const { text, news } = scope.memory.unsent;
  const say = (words: Phrase) => render(words, reader).text;
  const unconfirmed = confirm.length > 0 && say(phrase('chat_unconfirmed', {}));
  return say(phrase('chat_copy', { said: [text, ...news.map(say), unconfirmed].filter(Boolean).join('\n') }));
}

/** The message that asked about the write, unless it is known not to have reached the customer. */
export async function questionOf({ trx }: CaseScope, { question_id }: WriteRow): Promise<MessageRow | null> {
  const question = question_id === null ? null : await getMessage(trx, question_id);
  return question?.status === 'failed' || question?.status === 'dropped' ? null : question;
}

/** The customer always knows whether a person or the assistant writes. */
function introduce(scope: ConversationScope, by_staff: boolean): Phrase | null {
  const { memory } = scope;
  const { reply, mode } = stateOf(scope);
  const is_news = memory.unsent.text === null && (by_staff || memory.speaker === 'person');
  const said_so = memory.unsent.news.some(({ template }) => template === 'handed_back');
  if (mode === 'copilot' || (is_news && !said_so)) return null;
  const before = memory.speaker ?? (reply && 'assistant');
  memory.speaker = by_staff ? 'person' : 'assistant';
  return memory.speaker === before || said_so ? null : phrase(`${memory.speaker}_answers`, {});
}

/** A message with a topic keeps the case open until the customer has heard it, and follows them out of the chat. */
export async function sendAnswer(scope: ConversationScope, { by_staff = false } = {}): Promise<void> {
  const { memory, now } = scope;
  const { text, news, file_ids } = memory.unsent;
  const reader = await readerOf(scope);
  const channel = await channelWrittenOn(scope);
  const only_in_chat = await isOnlyInChat(scope);
  const has_outcome = news.some(({ template }) => OUTCOME.test(template));
  if (
    only_in_chat &&
    (file_ids.length > 0 || news.some(({ template, params }) => template === 'return_news' || 'tenders' in params))
  )
    announce(scope, phrase('chat_save_this', {}));

  const { reply, lines } = await compose(scope, reader, introduce(scope, by_staff));
  const yes_or_no = (['answer_yes', 'answer_no'] as const).map((answer) => render(phrase(answer, {}), reader).text);
  const { language } = render(phrase('apology', {}), reader);
  const answers = text !== null || reply.confirm.length > 0;
  const must_hear = has_outcome || (answers && (by_staff || (channel === 'api' && !only_in_chat)));
  const words = { ...freeText(reply.text, language), stands_for: { ...phrase('nothing', {}), more: lines } };
  const question_id = await tellCustomer(scope, words, {
    topic: must_hear ? derivedId(now.toISOString(), reply.text) : null,
    file_ids,
    choices: reply.confirm.length > 0 ? yes_or_no : reply.choices,
    by_person: by_staff && text !== null,
    channel,
    urgent: await hasJustWritten(scope),
    chat: {
      copy: freeText(outsideChat(scope, reader, reply), language),
      unless_shown: !has_outcome,
      by_staff: by_staff || stateOf(scope).claimed_by !== null,
    },
  });
  for (const write of await writesOf(scope, 'proposed')) {
    if (!(await questionOf(scope, write))) await updateWrite(scope, write, { question_id });
  }
  memory.rating_asked ||= reply.asks_rating;
  memory.unsent = nothingUnsent();
  memory.last_activity_at = now.toISOString();
  updateState(scope, { reply, draft: null });
}

/** Sends what there is to say. A co-pilot only leaves it as a draft. */
export async function answer(scope: ConversationScope): Promise<void> {
  if (!hasUnsent(scope)) return;
  const { mode, draft } = stateOf(scope);
  if (mode === 'agent') return sendAnswer(scope);

  const { reply } = await compose(scope, await readerOf(scope));
  updateState(scope, { draft: { ...reply, id: derivedId(reply.text) } });
  if (!draft) await tellStaff(scope, phrase('draft_ready', {}), { role: 'specialist' });
}

/** The handle time runs from the first message to the last answer to one. */
export function noteHandled(scope: CaseScope): void {
  updateState(scope, { handle_seconds: (scope.now.getTime() - scope.case.opened_at.getTime()) / 1000 });
}
