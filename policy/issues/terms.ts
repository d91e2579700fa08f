import type { Reason, ReasonCode } from '../approvals/reasons.ts';
import { describeRefusal, type Refused } from '../approvals/refused.ts';
import type { RemedyKind } from '../contracts/cases.ts';
import type { Policy } from '../contracts/policy.ts';
import { formatMoney } from '../money.ts';
import type { RuleFacts, RuleOutcome, RuleResult } from '../rules/index.ts';
import type { DeclineCause, IssueResolution, Reading } from './contracts.ts';
import { isAboutGoods } from './facts.ts';
import { type Gap, GAPS } from './gaps.ts';
import type { UncompensatedAmount } from './uncompensated.ts';

/** All that an issue's terms rest on. It is kept with the decision, and holds nothing personal. */
export interface Standing extends Pick<Reading, 'type' | 'evidence' | 'confidence'> {
  /** Null unless the delivery's times are on record. */
  minutes_late: number | null;
  delivered: boolean;
  prior_issue_count_90d: number;
  /** An earlier issue was about the same thing, and does not settle this one. */
  heard_before: boolean;
  made_good: UncompensatedAmount['made_good'];
  has_goods: boolean;
  value_minor: number;
  order_value_minor: number;
  refundable_minor: number;
  goodwill_drawn_minor: number;
  /** Null if nobody looked, because no replacement was wanted. */
  in_stock: boolean | null;
  /** What of the text the reading does not account for. */
  gaps?: Gap[];
  /** Its evidence is a photo that the reader could not see. */
  photo_unseen?: boolean;
  /** The last time that a person refused money for the same thing. */
  refused?: Refused;
}

export interface Terms {
  /** Null for a complaint that a person has yet to read. */
  resolution: IssueResolution | null;
  remedy: { kind: RemedyKind; amount_minor: number } | null;
  decline_cause: DeclineCause | null;
  /** What the approver should know about how it came to this. */
  note: string;
}

type Cap = RuleResult<'refund_cap'>;

const DECLINE_NOTES: Record<DeclineCause, string> = {
  already_made_good: 'This was already made good, so it is not paid again.',
  on_time: 'The record shows the order delivered on time.',
  unclear: 'There is nothing to price.',
  nothing_collected: 'The order has no money left to pay this from.',
  policy: 'The policy gives nothing for this.',
};

export const OUT_OF_STOCK = 'There is no stock for a replacement, so a refund is proposed.';

const decline = (decline_cause: DeclineCause): Terms => ({
  resolution: 'DECLINE_WITH_EXPLANATION',
  remedy: null,
  decline_cause,
  note: DECLINE_NOTES[decline_cause],
});

const UNREAD: Terms = { resolution: null, remedy: null, decline_cause: null, note: '' };

/** Below this, "other" means that the reader found nothing, whatever the policy accepts. */
const GUESSING = 0.5;

/** Not understanding a complaint is no ground for declining it. */
const declineOrUnread = ({ confidence, gaps }: Standing, { issues }: Policy, cause: DeclineCause): Terms =>
  confidence < Math.max(GUESSING, issues.min_confidence) || gaps?.length ? UNREAD : decline(cause);

export const resolutionFor = ({ type, evidence }: Pick<Reading, 'type' | 'evidence'>, { issues }: Policy) =>
  issues.resolutions[type][evidence === 'NONE' ? 'without_evidence' : 'with_evidence'];

/**
 * A rule that gives nothing only because of the customer's history is asked again without it, and a person decides. So
 * does a person where the answer rests on a photo that nobody has seen.
 */
export function capOf(
  { type, evidence, value_minor, order_value_minor, prior_issue_count_90d, photo_unseen }: Standing,
  ask: (facts: RuleFacts<'refund_cap'>) => RuleOutcome<'refund_cap'>,
): RuleOutcome<'refund_cap'> {
  const affected_value_minor = isAboutGoods(type) ? value_minor : 0;
  const facts = { issue_type: type, affected_value_minor, order_value_minor, evidence, prior_issue_count_90d };
  const cap = ask(facts);
  if (cap.ok && cap.result.amount_minor > 0 && photo_unseen) {
    const bare = ask({ ...facts, evidence: 'NONE' });
    const same = bare.ok && bare.result.amount_minor >= cap.result.amount_minor && !bare.result.review;
    return { ok: true, result: { ...cap.result, review: cap.result.review || !same } };
  }
  if (!cap.ok || cap.result.amount_minor > 0 || prior_issue_count_90d === 0) return cap;
  const afresh = ask({ ...facts, prior_issue_count_90d: 0 });
  return afresh.ok && afresh.result.amount_minor > 0 ? { ok: true, result: { ...afresh.result, review: true } } : cap;
}

/** The matrix says what is given, `refund_cap` how much, and the ledger has the last word. */
export function termsOf(standing: Standing, cap: Cap, policy: Policy): Terms {
  const terms = termsByPolicy(standing, cap, policy);
  // Only a person may tell someone who reports harm that they get nothing.
  return standing.type === 'SAFETY' && terms.decline_cause ? { ...UNREAD, note: terms.note } : terms;
}

function termsByPolicy(standing: Standing, cap: Cap, policy: Policy): Terms {
  const { type, value_minor } = standing;
  const wanted = resolutionFor(standing, policy);
  if (standing.made_good === 'all') return decline('already_made_good');
  if (type === 'LATE' && (standing.minutes_late ?? 1) <= 0) return decline('on_time');
  if (isAboutGoods(type) && !standing.has_goods) return declineOrUnread(standing, policy, 'unclear');
  const giveNothing = (cause: DeclineCause) =>
    type === 'OTHER' ? declineOrUnread(standing, policy, cause) : decline('policy');
  if (wanted === 'DECLINE_WITH_EXPLANATION') return giveNothing('unclear');

  const capped_minor = Math.min(cap.amount_minor, isAboutGoods(type) ? value_minor : Infinity);
  if (capped_minor === 0) return giveNothing('policy');
  const goodwill = wanted === 'GOODWILL_CREDIT';
  const left_minor = goodwill
    ? policy.payments.goodwill_limit_minor - standing.goodwill_drawn_minor
    : standing.refundable_minor;
  const amount_minor = Math.min(capped_minor, left_minor);
  if (amount_minor <= 0) return decline(goodwill ? 'policy' : 'nothing_collected');

  const give = (resolution: IssueResolution, kind: RemedyKind, note: string): Terms => ({
    resolution,
    remedy: { kind, amount_minor },
    decline_cause: null,
    note,
  });
  const limited = amount_minor < capped_minor ? "The amount is what the order's ledger has left." : '';
  if (goodwill) return give(wanted, 'goodwill', limited);
  if (wanted === 'REFUND_ITEM') return give(wanted, 'refund', limited);
  if (amount_minor < value_minor) {
    return give(
      'REFUND_ITEM',
      'refund',
      'A replacement would be worth more than may be given, so a refund is proposed.',
    );
  }
  return standing.in_stock ? give(wanted, 'exchange', '') : give('REFUND_ITEM', 'refund', OUT_OF_STOCK);
}

/** Why the proposal must be decided by itself. One with no such reason goes in bulk. */
export function reviewOf(standing: Standing, cap: Cap, terms: Terms, { issues, currency }: Policy): Reason[] {
  const { type, confidence, prior_issue_count_90d: history, heard_before, made_good, delivered } = standing;
  const { gaps = [], refused, photo_unseen } = standing;
  const { with_evidence, without_evidence } = issues.resolutions[type];
  const amount_minor = terms.remedy?.amount_minor ?? 0;
  const unread = terms.resolution === null;
  const reasons: Partial<Record<ReasonCode, string | false | undefined>> = {
    safety: type === 'SAFETY' && 'The customer may have been harmed. This has a safety report of its own.',
    unread:
      unread &&
      `${type === 'SAFETY' ? 'Nothing' : 'This complaint could not be read, so nothing'} is proposed. Say what it is about, or reject it.`,
    refused_before: refused && describeRefusal(refused, currency),
    not_accounted_for: !unread && gaps.map((gap) => GAPS[gap]).join(' '),
    low_confidence:
      !unread &&
      confidence < issues.min_confidence &&
      `The reading's confidence of ${confidence} is below ${issues.min_confidence}.`,
    high_value:
      amount_minor > issues.high_value_minor &&
      `It is worth more than ${formatMoney(issues.high_value_minor, currency)}.`,
    repeat_customer:
      history >= issues.repeat_from &&
      `The customer has had ${history} other issues in 90 days, which is no reason to decline.`,
    refund_cap: cap.review && 'The refund cap asks for a review.',
    photo_unseen:
      photo_unseen &&
      (cap.review || with_evidence !== without_evidence) &&
      'The photo counts as evidence, and nobody has looked at it yet.',
    second_complaint: heard_before && 'The customer has complained about this before.',
    partly_made_good: made_good === 'perhaps' && 'Other units of these goods were already made good.',
    decline:
      terms.decline_cause !== null && terms.decline_cause !== 'already_made_good' && 'The customer would get nothing.',
    delay_not_on_record:
      type === 'LATE' && amount_minor > 0 && standing.minutes_late === null && 'No delivery times are on record.',
    not_delivered: !delivered && 'The order is not on record as delivered.',
  };
  return Object.entries(reasons).flatMap(([code, policy_line]) =>
    policy_line ? [{ code: code as ReasonCode, policy_line }] : [],
  );
}
