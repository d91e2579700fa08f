import { type Phrase, phrase, type Reader, render } from './render.ts';
import type { TemplateName } from './templates/index.ts';

// We ask for a reply only on a channel that we read. Elsewhere a message asks in other words, and gives the link.

interface Asking {
  /** The wording that goes with the link, if the usual one speaks of replying. */
  by_link?: TemplateName;
  /**
   * What is said without a link. Null for a question, which is then not sent. If absent, the usual wording goes out
   * with a pointer to customer service.
   */
  no_link?: TemplateName | null;
}

/** Every message that asks the customer for something, or invites them to write. */
export const ASKS: Partial<Record<TemplateName, Asking>> = {
  substitution_question: { by_link: 'substitution_question_by_link', no_link: null },
  substitution_question_again: { by_link: 'substitution_question_again_by_link', no_link: null },
  substitution_reminder: { no_link: null },
  offer_hold_expired: { by_link: 'offer_hold_expired_by_link', no_link: null },
  offer_no_stock: { by_link: 'offer_no_stock_by_link', no_link: null },
  answer_unclear: { by_link: 'answer_unclear_by_link', no_link: null },
  which_question: { no_link: null },
  photos_needed: { no_link: null },
  confirm_question: { by_link: 'confirm_question_by_link', no_link: null },
  ask_rating: { by_link: 'ask_rating_by_link', no_link: 'nothing' },
  late_may_cancel: { by_link: 'late_may_cancel_by_link', no_link: 'late_may_cancel_no_link' },
  late_cancel_unclear: { by_link: 'late_cancel_unclear_by_link', no_link: null },
  order_already_delivered: {},
  issue_declined_unclear: {},
  issue_declined_policy: {},
  issue_rejected: {},
};

/** A message that asks for something, as it reads on each kind of channel. */
export interface Wordings {
  by_reply: string;
  by_link: string;
  /** Null if it is not worth sending to someone who cannot answer. */
  no_link: string | null;
}

function asksIn({ template, params, more = [], stands_for }: Phrase): Asking[] {
  if (stands_for) return asksIn(stands_for);
  const parts = [...Object.values(params).flatMap((param) => (Array.isArray(param) ? param : [])), ...more];
  return [ASKS[template] ?? [], ...parts.map(asksIn)].flat();
}

function reworded(news: Phrase, way: keyof Asking, reader: Reader): Phrase {
  if (news.stands_for) return reworded(news.stands_for, way, reader);
  const each = (parts: Phrase[]) => parts.map((part) => reworded(part, way, reader));
  const params = Object.fromEntries(
    Object.entries(news.params).map(([name, param]) => [name, Array.isArray(param) ? each(param) : param]),
  );
  const usual = { ...news, params, more: each(news.more ?? []) };
  const other = { ...usual, template: ASKS[news.template]?.[way] ?? news.template };
  // A tenant's own language may lack the other wording, and a question that cannot be read is worse.
  const readable = other.template === 'nothing' || render(other, reader).language === render(usual, reader).language;
  return readable ? other : usual;
}

/** Null if the message asks for nothing, and so reads the same everywhere. */
export function wordingsOf(news: Phrase, by_reply: string, reader: Reader): Wordings | null {
  const asks = asksIn(news);
  if (asks.length === 0) return null;
  const by_link = render(reworded(news, 'by_link', reader), reader).text;
  if (asks.some(({ no_link }) => no_link === null)) return { by_reply, by_link, no_link: null };

  const { more = [], ...unlinked } = reworded(news, 'no_link', reader);
  const pointer = asks.some(({ no_link }) => no_link === undefined) ? [phrase('use_customer_service', {})] : [];
  return { by_reply, by_link, no_link: render({ ...unlinked, more: [...more, ...pointer] }, reader).text || null };
}
