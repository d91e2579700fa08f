import type { Reason } from '../approvals/reasons.ts';
import type { Outcome } from '../contracts/backtest.ts';
import type { RemedyKind } from '../contracts/cases.ts';
import type { Candidate } from '../substitutions/contracts.ts';
import type { WriteFacts } from '../conversations/write-policy.ts';
import type { Terms } from '../issues/terms.ts';
import type { DefectRoute } from '../returns/defects.ts';
import type { Assessment } from '../sweeps/assess.ts';

// Each kind's answer in one shape, so that what was decided can be set against what a draft would decide.

const DRAWS_ON = { refund: 'refunds', store_credit: 'refunds', goodwill: 'goodwill', exchange: 'goods' } as const;

const codes = (reasons: Reason[]) => reasons.map(({ code }) => code);

export const costless = (verdict: string, route: Outcome['route'] = 'none', reasons: Reason[] = []): Outcome => ({
  verdict,
  route,
  amount_minor: 0,
  draws_on: null,
  reasons: codes(reasons),
});

/** Without `reasons`, policy authorises it alone. */
export const routed = (reasons: Reason[]): Pick<Outcome, 'route' | 'reasons'> => ({
  route: reasons.length === 0 ? 'automatic' : 'approval',
  reasons: codes(reasons),
});

export const remedyOutcome = (kind: RemedyKind, amount_minor: number, reasons: Reason[]): Outcome => ({
  verdict: kind.replace('_', ' '),
  amount_minor,
  draws_on: DRAWS_ON[kind],
  ...routed(reasons),
});

/** Goods that are given for goods that come back cost nothing. */
export const returnOutcome = (kind: RemedyKind, amount_minor: number, reasons: Reason[]): Outcome =>
  remedyOutcome(kind, kind === 'exchange' ? 0 : amount_minor, reasons);

/** The support agent may also send goods before any come back. */
export const writeOutcome = ({ resolution, amount_minor, awaits_parcel }: WriteFacts, limits: Reason[]): Outcome =>
  (awaits_parcel ? returnOutcome : remedyOutcome)(resolution, amount_minor, limits);

export const refusedOutcome = (reasons: Reason[]): Outcome => costless('refused', 'none', reasons);

export function defectOutcome({ route }: DefectRoute): Outcome {
  if (route === 'inspection') return costless('inspect the defect', 'approval');
  return costless(route === 'confirmed' ? 'confirm the defect' : 'ask for more photos');
}

interface Delay {
  at_risk: boolean;
  rule_failed: boolean;
  band_minor: number;
  /** What other cases leave of the order's goodwill limit. */
  room_minor: number;
}

export function delayOutcome({ at_risk, rule_failed, band_minor, room_minor }: Delay): Outcome {
  if (!at_risk) return costless('on time');
  if (rule_failed) return costless('rule failed', 'approval');
  const amount_minor = Math.min(band_minor, room_minor);
  return amount_minor > 0 ? { ...remedyOutcome('goodwill', amount_minor, []), route: 'approval' } : costless('apology');
}

const owed = (verdict: string, amount_minor: number): Outcome =>
  amount_minor > 0 ? { ...remedyOutcome('refund', amount_minor, []), verdict, route: 'approval' } : costless(verdict);

export const skipOutcome = (refund_minor: number): Outcome => owed('skip and refund', refund_minor);

export function swapOutcome({ verdict, difference_minor }: Pick<Candidate, 'verdict' | 'difference_minor'>): Outcome {
  if (difference_minor <= 0) return owed('swap', -difference_minor);
  if (verdict === 'ALLOW') return costless('swap, the customer pays more', 'approval');
  return { ...costless('swap, the shop pays more', 'approval'), amount_minor: difference_minor };
}

export function shelfOutcome({ status, fields }: Assessment): Outcome {
  if (status !== 'proposed') return costless(status === 'flagged' ? 'manual look' : 'leave');
  const removal = fields.proposed_action === 'PULL_FROM_SALE' ? 'pull' : 'write off';
  const verdict = fields.proposed_action === 'MARKDOWN' ? `mark down ${fields.proposed_markdown_pct}%` : removal;
  return { ...costless(verdict, 'bulk'), amount_minor: fields.cost_minor ?? 0 };
}

/** `terms` is null if the rule failed. */
export function issueOutcome(terms: Terms | null, review: Reason[]): Outcome {
  if (!terms) return costless('manual look');
  const route = review.length === 0 ? 'bulk' : 'approval';
  if (!terms.remedy) return costless(terms.resolution ? 'decline' : 'unread', route, review);
  const { kind, amount_minor } = terms.remedy;
  return { ...remedyOutcome(kind, amount_minor, review), route, ...(kind === 'exchange' && { verdict: 'replace' }) };
}

/** A person's reasons may differ while the work and the money stay the same. */
export const isSame = (a: Outcome, b: Outcome): boolean =>
  a.verdict === b.verdict && a.route === b.route && a.amount_minor === b.amount_minor;
