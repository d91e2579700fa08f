import { describe, expect, test } from 'vitest';
import { evaluateRule } from '../../../policy/rules/index.ts';
import { checkPolicy } from '../../../policy/versions/check.ts';

const withRules = (rules = {}) =>
  checkPolicy({ name: 'Shop', currency: 'INR', time_zone: 'Asia/Kolkata', locale: 'en-IN', rules });

const LATE = { minutes_late: 25, order_value_minor: 45_005, stage: 'PACKING' } as const;
const paying = (amount: string) => `{"band": "B", "amount_minor": ${amount}}`;
const goodwill = (amount: string) => evaluateRule(withRules({ goodwill_band: paying(amount) }), 'goodwill_band', LATE);

test('every rule has a built-in form', () => {
  const policy = withRules();
  expect(evaluateRule(policy, 'goodwill_band', LATE)).toEqual({
    ok: true,
    result: { band: 'MINOR', amount_minor: 2250 },
  });
  const swap = { original_price_minor: 1000, price_minor: 1050, price_delta_minor: 50, category: 'dairy' };
  expect(evaluateRule(policy, 'swap_price_gate', swap)).toEqual({ ok: true, result: 'ABSORB' });
  const lot = { days_to_expiry: 1, cover_days: 1, queued_cover_days: 4, date_kind: 'use_by', category: 'dairy' };
  expect(evaluateRule(policy, 'markdown_ladder', lot)).toEqual({
    ok: true,
    result: { band: 'URGENT', action: 'MARKDOWN', markdown_pct: 50 },
  });
  const issue = { issue_type: 'DAMAGED', affected_value_minor: 80, order_value_minor: 900, evidence: 'PHOTO' };
  expect(evaluateRule(policy, 'refund_cap', { ...issue, prior_issue_count_90d: 3 })).toEqual({
    ok: true,
    result: { amount_minor: 80, review: true },
  });
});

describe('rules as people write them', () => {
  test.each([
    ['percent(order_value_minor, 10)', 4501],
    ['percent(order_value_minor, 2.5)', 1125],
    ['min(percent(order_value_minor, 50), 5000)', 5000],
    ['max(order_value_minor * 0.1, 100)', 4501],
    ['min(5000, order_value_minor * 0.1) + 1', 4502],
    ['minutes_late > 30 ? 5000 : order_value_minor * 0.01', 450],
    ['minutes_late > 7.5 ? (stage in ["PACKING", "ITEM_HUNT"] ? 2 : 1) : 0', 2],
    ['minutes_late / 10 * 1000', 2000],
    ["stage.lowerAscii().startsWith('pack') ? 1 : 0 // the packers", 1],
    ['{"PACKING": 7, "ITEM_HUNT": 8}[stage]', 7],
  ])('%s', (amount, amount_minor) => {
    expect(goodwill(`${amount}\n`)).toEqual({ ok: true, result: { band: 'B', amount_minor } });
  });

  test.each([
    ['cover_days > 3', [false, true, true]],
    ['cover_days <= days_to_expiry', [true, false, false]],
    ['days_to_expiry < cover_days', [false, true, true]],
    ['cover_days != null && cover_days * 2 + 1 == 8', [false, true, false]],
    ['cover_days != null && -cover_days + 1 < -2', [false, true, false]],
    ['cover_days != null && 7 / cover_days - 1 > 2', [true, false, false]],
    ['cover_days == 2', [true, false, false]],
    ['cover_days == null', [false, false, true]],
    ['cover_days != null && cover_days > days_to_expiry * 1.5', [false, true, false]],
    ['cover_days != null && cover_days - days_to_expiry > 1', [false, true, false]],
    ['cover_days != null && min(cover_days, 3) * 2 >= 6', [false, true, false]],
  ])('%s, for a cover of 2, 3.5 and none', (condition, expected) => {
    const markdown_ladder = `{"band": ${condition} ? "yes" : "no", "action": "MONITOR", "markdown_pct": 0}`;
    const answers = [2, 3.5, null].map((cover_days) =>
      evaluateRule(withRules({ markdown_ladder }), 'markdown_ladder', { days_to_expiry: 2, cover_days, category: '' }),
    );
    expect(answers).toMatchObject(expected.map((yes) => ({ result: { band: yes ? 'yes' : 'no' } })));
  });
});

test.each([
  ['minutes_late >\n  > 3', /line 2, column 3: Unexpected token/],
  [paying('minutes_lat'), /column 31: Unknown variable: minutes_lat. This rule reads minutes_late, /],
  [paying('#minutes_late'), /column 31: .*without the #/],
  [paying('stage + 1'), /no such overload: string \+ int/],
  [paying('"50"'), /"amount_minor" must be a number, not a string/],
  [`minutes_late > 5 ? ${paying('1')} : {"band": "B", "amount": 1}`, /column 55: the result has no "amount_minor"/],
  ['minutes_late', /the result must be a map, not a number/],
  [paying('process.pid'), /Unknown variable: process/],
  [paying('stage.constructor'), /Cannot index type 'string'/],
  [paying('stage.matches("(a+)+$") ? 1 : 0'), /matches\(\) is not one of/],
  [paying('size([1, 2].map(a, [1, 2].map(b, a)))'), /map\(\) is not one of/],
  [paying('cel.bind(a, 1, a + a)'), /bind\(\) is not one of/],
  [paying(`${'('.repeat(500)}1${')'.repeat(500)}`), /maxDepth/],
  [paying(`1${'+1'.repeat(1500)}`), /maxAstNodes/],
  [paying(`1${' '.repeat(5000)}`), /4000/],
])('a bad rule is refused with its place and cause: %#', (goodwill_band, cause) => {
  expect(() => withRules({ goodwill_band })).toThrow(cause);
  expect(() => withRules({ goodwill_band })).toThrow(/^rules\.goodwill_band: /);
});

test('a misspelt verdict is refused', () => {
  expect(() => withRules({ swap_price_gate: 'price_delta_minor > 0 ? "DENY" : "ALLOW"' })).toThrow(
    'column 25: the result must be one of ALLOW, ABSORB, REJECT',
  );
});

test.each([
  ['100 / (minutes_late - 25)', /column 31: division by zero/],
  ['0 - minutes_late', /amount_minor: must not be negative/],
  ['order_value_minor * 1000000000', /amount_minor: must be at most/],
  ['order_value_minor * 9000000000000000000', /overflow/],
  ['1.0 / 0.0', /amount_minor/],
  ['{"IN_TRANSIT": 1}[stage]', /No such key/],
  ['dyn({"a": 1}).constructor', /No such key/],
])('%s fails, and gives no amount', (amount, cause) => {
  expect(goodwill(amount)).toEqual({ ok: false, cause: expect.stringMatching(cause) });
});
