import type { ApprovalStatus, ApprovalSubject, RemedyKind } from '../contracts/cases.ts';
import type { Policy } from '../contracts/policy.ts';
import { type Phrase, phrase } from '../messages/render.ts';
import { returnsPolicyFor, type Sold, strictest } from '../returns/overrides.ts';
import { daysBetween } from '../time.ts';

/** An approval that has ended, with only what its customer may hear. The internal note is not among it. */
export interface Ended {
  status: ApprovalStatus;
  subject: ApprovalSubject;
  reasons: string[];
  owed: boolean;
  kind: RemedyKind | null;
  deadline_at: Date;
  amount_minor: number | null;
  approved_amount_minor: number | null;
  decision: { customer_note?: string | null; amount_minor?: number | null; made_good?: string | null } | null;
  /** Of the policy's decision that led to it, if it judged a return. */
  facts: Sold & { window_starts_on?: string; returned_on?: string; gift?: boolean };
}

/** Whether the customer asked for something and does not get it. Nobody asks for goodwill, and owed money stays owed. */
export const isRefusal = ({ status, subject, owed, kind }: Ended): boolean =>
  (status === 'rejected' || status === 'expired') &&
  !owed &&
  (subject === 'remedy' ? kind !== null && kind !== 'goodwill' : ['sale', 'defect', 'entries'].includes(subject));

/** A limit on one customer or one member of staff, and a count of earlier complaints, are never given away. */
function groundOf(code: string, { facts }: Ended, policy: Policy): Phrase[] {
  const { window_starts_on, returned_on } = facts;
  const returns = returnsPolicyFor(policy, facts.channel, facts.categories?.[0] ?? null);
  switch (code) {
    case 'outside_window':
    case 'outside_warranty': {
      if (!window_starts_on || !returned_on) return [];
      const days = code === 'outside_window' ? strictest('window_days', facts, policy) : returns.warranty_days;
      return [phrase(`because_${code}`, { days, day: daysBetween(window_starts_on, returned_on) })];
    }
    case 'ineligible_category':
      return [phrase('because_ineligible_category', { categories: returns.ineligible_categories.join(', ') })];
    case 'resolution_not_offered':
      return [phrase(`because_${code}`, { offered: returns.resolutions.map((one) => phrase(`option_${one}`, {})) })];
    case 'worn':
    case 'damaged':
    case 'condition_disputed':
    case 'order_cancelled':
    case 'not_delivered':
      return [phrase(`because_${code}`, {})];
    case 'possible_credit_note':
    case 'outside_refund':
    case 'partly_made_good':
      return [phrase('because_made_good', {})];
    case 'second_complaint':
      return [phrase('because_heard_before', {})];
    case 'delay_not_on_record':
      return [phrase('because_no_delay_on_record', {})];
    default:
      return [];
  }
}

function groundsOf(ended: Ended, policy: Policy): Phrase[] {
  const { status, subject, reasons } = ended;
  if (subject === 'sale') return status === 'approved' ? [] : [phrase('because_no_sale', {})];
  if (subject === 'defect') return status === 'rejected' ? [phrase('because_no_defect', {})] : [];
  // A withdrawal may be worn. It only loses the value that the goods have lost.
  const all = reasons
    .filter((code) => code !== 'worn' || !reasons.includes('withdrawal'))
    .flatMap((code) => groundOf(code, ended, policy));
  const grounds = [...new Map(all.map((ground) => [ground.template, ground])).values()];
  if (grounds.length > 0 || !reasons.includes('over_cap')) return grounds;
  const minor = strictest('cap_minor', ended.facts, policy);
  return [minor > 0 ? phrase('because_over_cap', { cap: { minor } }) : phrase('because_judged', {})];
}

function loweringOf(ended: Ended, policy: Policy): Phrase[] {
  const { subject, kind, owed, amount_minor: asked, approved_amount_minor: minor, decision } = ended;
  if (minor === null || kind === 'goodwill' || ended.facts.gift) return [];
  if (subject === 'sale')
    return decision?.amount_minor == null ? [] : [phrase('decision_amount_set', { amount: { minor } })];
  if (kind === null || asked === null || minor >= asked) return [];
  return [
    phrase('decision_lowered', { amount: { minor }, asked: { minor: asked } }),
    ...(owed && decision?.made_good ? [phrase('decision_rest_made_good', {})] : groundsOf(ended, policy)),
  ];
}

/** What the customer is told of a decision: the policy's reasons with their figures, then the approver's own words. */
export function explain(ended: Ended, policy: Policy): Phrase[] {
  const words = ended.decision?.customer_note?.trim();
  const lapsed = isRefusal(ended) && ended.status === 'expired';
  return [
    ...(isRefusal(ended) ? groundsOf(ended, policy) : loweringOf(ended, policy)),
    ...(lapsed ? [phrase('decision_lapsed', { deadline: { at: ended.deadline_at.toISOString() } })] : []),
    ...(words ? [phrase('decision_words', { words })] : []),
  ];
}
