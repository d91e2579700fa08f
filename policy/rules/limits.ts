import type { Policy } from '../contracts/policy.ts';
import { currencyExponent, formatMoney } from '../money.ts';
import type { FieldProblem } from '../refusal.ts';
import { evaluateRule } from './index.ts';

// A rule can give more than the policy lets through, which otherwise shows only when a case meets it.

const MINUTES_LATE = [5, 15, 30, 60, 240];
/** Orders and goods from one to a hundred thousand of the currency, in steps of 1, 2 and 5. */
const valuesIn = (currency: string): number[] =>
  [0, 1, 2, 3, 4].flatMap((power) => [1, 2, 5].map((step) => step * 10 ** (power + currencyExponent(currency))));

function goodwill(policy: Policy, money: (minor: number) => string): string | undefined {
  const limit = policy.payments.goodwill_limit_minor;
  for (const order_value_minor of valuesIn(policy.currency)) {
    for (const minutes_late of MINUTES_LATE) {
      const answer = evaluateRule(policy, 'goodwill_band', { minutes_late, order_value_minor, stage: 'UNKNOWN' });
      if (answer.ok && answer.result.amount_minor > limit)
        return `gives ${money(answer.result.amount_minor)} for an order of ${money(order_value_minor)} that is ${minutes_late} minutes late. That is above the goodwill limit of ${money(limit)}, so none would be proposed`;
    }
  }
  return undefined;
}

function markdown(policy: Policy): string | undefined {
  const limit = policy.sweep.max_markdown_pct;
  const depths = [0, 1, 2, 3, 5, 7, 14, 30].flatMap((days_to_expiry) => {
    const answer = evaluateRule(policy, 'markdown_ladder', {
      days_to_expiry,
      cover_days: 365,
      queued_cover_days: 365,
      date_kind: 'use_by',
      category: '',
    });
    return answer.ok && answer.result.action === 'MARKDOWN' ? answer.result.markdown_pct : [];
  });
  const deepest = Math.max(0, ...depths);
  return deepest > limit ? `goes down to ${deepest}% off, and would be held at the limit of ${limit}%` : undefined;
}

function refund(policy: Policy, money: (minor: number) => string): string | undefined {
  for (const value of valuesIn(policy.currency)) {
    const facts = {
      issue_type: 'MISSING_ITEM',
      affected_value_minor: value,
      order_value_minor: value,
      evidence: 'NONE',
      prior_issue_count_90d: 0,
    };
    const answer = evaluateRule(policy, 'refund_cap', facts);
    if (answer.ok && answer.result.amount_minor > value)
      return `gives ${money(answer.result.amount_minor)} for goods of ${money(value)}, and no more is refunded than was paid`;
  }
  return undefined;
}

/** From sample cases, so it may miss a rule that exceeds its limit only for one category or stage. */
export function rulesOverLimits(policy: Policy): FieldProblem[] {
  const money = (minor: number) => formatMoney(minor, policy.currency, policy.locale);
  const causes = {
    goodwill_band: goodwill(policy, money),
    markdown_ladder: markdown(policy),
    refund_cap: refund(policy, money),
  };
  return Object.entries(causes).flatMap(([name, cause]) => (cause ? { field: `rules.${name}`, cause } : []));
}
