import ms from 'ms';
import type { Policy } from '../contracts/policy.ts';
import { formatMoney } from '../money.ts';
import { fill } from '../placeholders.ts';
import { withdrawalTerms } from '../returns/withdrawal.ts';
import { durationMs } from '../time.ts';

function termsInWords({ label_paid_by, refund_on }: Policy['conversations']['defective']): string {
  const label = label_paid_by === 'shop' ? 'The return label is free' : 'You pay the return postage';
  const when = refund_on === 'confirmation' ? 'as soon as you confirm' : 'when your parcel arrives, for what is in it';
  return `${label}, and we refund you ${when}.`;
}

/** What `returns_policy.md` may quote. It takes them from here, so the prose cannot drift from what is enforced. */
export function enforcedValues(policy: Policy): Record<string, string> {
  const { name, currency, returns, conversations } = policy;
  const list = (items: string[], type: Intl.ListFormatType) => new Intl.ListFormat('en', { type }).format(items);
  return {
    shop: name,
    window_days: String(returns.window_days),
    warranty_days: String(returns.warranty_days),
    withdrawal_days: String(withdrawalTerms(policy)?.days ?? 0),
    defect_photos: String(returns.defect_photos),
    drop_off_days: String(conversations.drop_off_days),
    defective_terms: termsInWords(conversations.defective),
    changed_mind_terms: termsInWords(conversations.changed_mind),
    hold_time: ms(durationMs(returns.hold_ttl), { long: true }),
    cap: formatMoney(returns.cap_minor, currency),
    condition: returns.require_unworn ? 'unworn and unused' : 'in any condition',
    ineligible_categories: list(returns.ineligible_categories, 'conjunction') || 'none',
    resolutions: list(
      returns.resolutions.map((resolution) => resolution.replace('_', ' ')),
      'disjunction',
    ),
  };
}

export const returnsPolicyText = (policy: Policy): string => fill(policy.returns_policy, enforcedValues(policy));
