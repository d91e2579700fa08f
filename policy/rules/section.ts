import { z } from 'zod';
import { text } from '../contracts/common.ts';

const LONGEST_RULE = 4000;

// The built-in rules name no sums of money, so that they suit any currency.

const GOODWILL_BAND = `minutes_late >= 30 ? {"band": "MAJOR", "amount_minor": percent(order_value_minor, 10)}
: minutes_late >= 15 ? {"band": "MINOR", "amount_minor": percent(order_value_minor, 5)}
: {"band": "APOLOGY", "amount_minor": 0}`;

const SWAP_PRICE_GATE = `price_delta_minor <= 0 ? "ALLOW"
: price_delta_minor <= percent(original_price_minor, 10) ? "ABSORB"
: price_delta_minor <= percent(original_price_minor, 25) ? "ALLOW"
: "REJECT"`;

const MARKDOWN_LADDER = `days_to_expiry < 0 ? {"band": "EXPIRED", "action": "PULL_FROM_SALE", "markdown_pct": 0}
: days_to_expiry > 5 || queued_cover_days <= days_to_expiry ? {"band": "OK", "action": "MONITOR", "markdown_pct": 0}
: days_to_expiry <= 1 ? {"band": "URGENT", "action": "MARKDOWN", "markdown_pct": 50}
: days_to_expiry <= 3 ? {"band": "SOON", "action": "MARKDOWN", "markdown_pct": 30}
: {"band": "WATCH", "action": "MARKDOWN", "markdown_pct": 15}`;

const REFUND_CAP = `{
  "amount_minor": issue_type == "LATE" ? percent(order_value_minor, 10) : affected_value_minor,
  "review": prior_issue_count_90d >= 3
}`;

const RETURN_TERMS = '{"fee_minor": 0, "bonus_minor": 0, "keep_item": false, "review": false}';

const rule = (builtIn: string, decides: string) => text(LONGEST_RULE).min(1).default(builtIn).describe(decides);

export const rulesPolicy = z.strictObject({
  goodwill_band: rule(GOODWILL_BAND, 'The goodwill for the whole of a delay'),
  swap_price_gate: rule(
    SWAP_PRICE_GATE,
    'Whether a substitute may be offered at its price. With `ABSORB`, the store pays the difference',
  ),
  markdown_ladder: rule(MARKDOWN_LADDER, 'What to do with a dated batch'),
  refund_cap: rule(REFUND_CAP, 'The most that a complaint may get, and whether a person looks closer'),
  return_terms: rule(RETURN_TERMS, "A return's fee or bonus, and whether the customer keeps the goods"),
});
