import type { IssueEntry } from './contracts.ts';
import { shorten } from '../messages/shorten.ts';

export const hoursBetween = (from: Date, to: Date): number =>
  Math.max(0, Math.floor((to.getTime() - from.getTime()) / 3_600_000));

export const unread = (
  issue: { id: string; order_id: string; received_at: Date; batches: number },
  now: Date,
): IssueEntry => ({
  issue_id: issue.id,
  order_id: issue.order_id,
  received_at: issue.received_at.toISOString(),
  age_hours: hoursBetween(issue.received_at, now),
  carried_over: issue.batches - 1,
  type: null,
  items: [],
  affected_skus: [],
  evidence: 'NONE',
  confidence: 0,
  suspected_stage: 'UNKNOWN',
  reason: '',
  read_by: null,
  prior_issue_count_90d: 0,
  linked_to: null,
  proposed_resolution: null,
  proposed_amount_minor: 0,
  decline_cause: null,
  review: [],
  remedy_id: null,
  granted: null,
});

export const isUnread = ({ review }: IssueEntry): boolean => review.some(({ code }) => code === 'unread');

const inWords = (code: string | null) => (code ?? '').toLowerCase().replaceAll('_', ' ');

/** One line for the approver. */
export function describeEntry(entry: IssueEntry): string {
  const { order_id, type, affected_skus, evidence, decline_cause, carried_over, age_hours } = entry;
  if (entry.proposed_resolution === null) return `unread, order ${order_id}`;
  const goods = affected_skus.length > 0 ? ` (${shorten(affected_skus.join(', '), 80)})` : '';
  return [
    decline_cause ? `decline (${inWords(decline_cause)})` : inWords(entry.proposed_resolution),
    `order ${order_id}`,
    inWords(type) + goods,
    evidence === 'NONE' ? 'no evidence' : inWords(evidence),
    ...(carried_over > 0 ? [`carried over, ${age_hours} h old`] : []),
  ].join(', ');
}
