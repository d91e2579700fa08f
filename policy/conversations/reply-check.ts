import { currencyExponent } from '../money.ts';
import { type Action, claimsIn } from './claims.ts';

/** What the record shows, and therefore all that a reply may claim. */
export interface Evidence {
  currency: string;
  /** Prices, totals and proposals that a tool has shown. */
  amounts_minor: number[];
  /** Money that has really been paid back. */
  refunded_minor: number[];
  actions: Action[];
  /** What the customer is being asked about, or has agreed to. It may be spoken of as to come. */
  proposed: Action[];
  /** The policy passages retrieved so far, which may be quoted word for word. */
  passages: string[];
}

export interface ReplyFault {
  code: 'unknown_amount' | 'unrecorded_action' | 'policy_not_retrieved' | 'unsendable';
  why: string;
  /** For the model alone, since it may be personal. */
  clause?: string;
}

const LONGEST_REPLY = 3000;

const NUMBER = String.raw`\d(?:[\d.,]*\d)?`;
const SIGN = String.raw`\p{Sc}|\b(?:usd|eur|inr|gbp|rs\b\.?)`;
const UNIT = String.raw`\p{Sc}|(?:usd|eur|inr|gbp|dollars?|euros?|rupees?|rupaye|pounds?|bucks)\b|रुप(?:ए|ये|या)`;
const MONEY = new RegExp(
  String.raw`(?:${SIGN})\s?(${NUMBER})|(${NUMBER})\s?(?:${UNIT})|(?<![\w.,-])(\d+\.\d\d)(?![\w%-]|\.\d| ?(?:[ap]m|kg|l|oz|inch(?:es)?)\b)`,
  'giu',
);
const MONEY_IN_WORDS =
  /\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty|hundred|thousand) (?:dollars?|euros?|rupees?|bucks)\b/i;

const ELIGIBILITY =
  /\b(?:(?:in)?eligible|qualif(?:y|ies)|entitled|(?:non-?)?(?:returnable|refundable)|return (?:window|period)|warranty|(?:our|the|returns?) policy|(?:can|cannot|can't|may|able to)(?: not| still| be)* (?:return|exchang|refund)\w*)\b/i;

export const sentencesOf = (text: string): string[] => text.split(/(?<=[.!?।])\s+|\n+/).filter(Boolean);
export const statesEligibility = (text: string): boolean =>
  sentencesOf(text).some((sentence) => !sentence.endsWith('?') && ELIGIBILITY.test(sentence));

/** Money figures in minor units. The last separator is the decimal one, unless three digits follow it. */
export function amountsIn(text: string, currency: string): number[] {
  const exponent = currencyExponent(currency);
  return [...text.matchAll(MONEY)].map(([, ...groups]) => {
    const [, whole = '', fraction = '0'] = /^(.*?)(?:[.,](\d{1,2}))?$/.exec(groups.find(Boolean) ?? '') ?? [];
    return Math.round(Number(`${whole.replaceAll(/\D/g, '')}.${fraction}`) * 10 ** exponent);
  });
}

/** Why a model's reply must not be sent, or null. */
export function faultInReply(reply: string, evidence: Evidence): ReplyFault | null {
  const { currency, passages, actions, proposed, refunded_minor } = evidence;
  // As the patterns will see it: one character may stand for eighteen.
  if (Math.max(reply.length, reply.normalize('NFKC').length) > LONGEST_REPLY || /[\0\p{Surrogate}]/u.test(reply))
    return { code: 'unsendable', why: `It must be plain text of at most ${LONGEST_REPLY} characters.` };

  const quoted = new Set(passages.flatMap(sentencesOf));
  const own = sentencesOf(reply)
    .filter((sentence) => !quoted.has(sentence))
    .map((sentence) =>
      sentence
        .normalize('NFKC')
        .replaceAll('’', "'")
        .replaceAll(/[*_\p{Cf}]/gu, ''),
    );
  const known = [...evidence.amounts_minor, ...refunded_minor, ...amountsIn(passages.join('\n'), currency)];

  for (const sentence of own) {
    const amounts = amountsIn(sentence, currency);
    if (MONEY_IN_WORDS.test(sentence) || amounts.some((amount) => !known.includes(amount)))
      return { code: 'unknown_amount', why: 'It names an amount that no tool has shown.', clause: sentence };

    for (const { action, clause, is_future } of claimsIn(sentence)) {
      const is_paid = action !== 'refund' || amountsIn(clause, currency).every((sum) => refunded_minor.includes(sum));
      if ((actions.includes(action) && is_paid) || (is_future && proposed.includes(action))) continue;
      const why = `It ${is_future ? 'promises' : 'claims'} a ${action} that the record does not show.`;
      return { code: 'unrecorded_action', why, clause };
    }
  }
  const clause = passages.length === 0 && own.find(statesEligibility);
  return clause
    ? { code: 'policy_not_retrieved', why: 'It speaks of eligibility before search_policy was called.', clause }
    : null;
}
