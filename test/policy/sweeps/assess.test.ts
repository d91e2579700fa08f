import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluateRule } from '../../../policy/rules/index.ts';
import { assess, ladderFacts, unassessed, whyNotMarkDown, whyTooEarly } from '../../../policy/sweeps/assess.ts';
import { statesFigures } from '../../../policy/sweeps/figures.ts';
import { checkLine, markRepeats } from '../../../policy/sweeps/lines.ts';
import { inParts } from '../../../policy/sweeps/plan.ts';
import { checkPolicy } from '../../../policy/versions/check.ts';

const policyWith = (markdown_ladder) =>
  checkPolicy({
    name: 'Shop',
    currency: 'INR',
    time_zone: 'Asia/Kolkata',
    locale: 'en-IN',
    rules: { markdown_ladder },
  });
const always = (action, pct) => policyWith(`{"band": "ANY", "action": "${action}", "markdown_pct": ${pct}}`);
const NO_RECORD = { catalogue_price_minor: null, barcode: null, actions: [] };

const line = (fields) => ({
  line: 2,
  sku: 'CURD',
  name: 'Curd',
  category: 'dairy',
  batch_id: 'B1',
  expiry_date: '2026-03-10',
  qty_on_hand: 20,
  shelf_zone: 'A1',
  avg_daily_sales_7d: 2,
  current_price_minor: 4500,
  fault: null,
  repeats_line: null,
  ...fields,
});

function judge(fields, sweep_date = '2026-03-10', policy = policyWith()) {
  const entry = unassessed(checkLine(line(fields)), sweep_date);
  const facts = ladderFacts(entry);
  const ladder = facts && evaluateRule(policy, 'markdown_ladder', facts);
  const { status, fields: found } = assess(entry, { sweep_date, policy, record: NO_RECORD, ladder });
  return { ...entry, ...found, status };
}

test('goods are saleable on their date, and pulled the day after', () => {
  expect(judge({})).toMatchObject({ days_to_expiry: 0, cover_days: 10, proposed_action: 'MARKDOWN' });
  expect(judge({}, '2026-03-11')).toMatchObject({ days_to_expiry: -1, proposed_action: 'PULL_FROM_SALE' });
});

test('past-date stock is pulled whatever the ladder says, and whatever else is wrong with its line', () => {
  const ladders = [always('MARKDOWN', 10), always('MONITOR', 0), always('MARKDOWN', '500 + days_to_expiry')];
  const faults = [{}, { avg_daily_sales_7d: 0 }, { qty_on_hand: -3 }, { current_price_minor: null, fault: 'no price' }];
  for (const policy of ladders) {
    for (const fields of faults) {
      expect(judge(fields, '2026-03-11', policy)).toMatchObject({
        status: 'proposed',
        proposed_action: 'PULL_FROM_SALE',
        proposed_markdown_pct: 0,
      });
    }
  }
  const donating = (date_kind) => judge({ date_kind }, '2026-03-11', always('DONATE_OR_WRITE_OFF', 0)).proposed_action;
  expect(['best_before', 'use_by'].map(donating)).toEqual(['DONATE_OR_WRITE_OFF', 'PULL_FROM_SALE']);
});

test('a reckless ladder gives nothing away: it is held to the deepest markdown, or flagged', () => {
  expect(judge({}, undefined, always('MARKDOWN', 100))).toMatchObject({
    proposed_markdown_pct: 90,
    new_price_minor: 450,
  });
  expect(judge({}, undefined, always('MARKDOWN', '150 + days_to_expiry')).status).toBe('flagged');
  expect(judge({}, undefined, always('MARKDOWN', 0)).status).toBe('no_action');
});

test.each([
  [{ avg_daily_sales_7d: 0 }, 'no sales'],
  [{ qty_on_hand: -1 }, 'qty_on_hand is negative'],
  [{ current_price_minor: 0 }, 'current_price is not above zero'],
  [{ current_price_minor: 1e15 }, 'too high'],
  [{ expiry_date: null, fault: 'expiry_date is empty' }, 'expiry_date is empty'],
])('%o is flagged', (fields, cause) => {
  expect(judge(fields, undefined, always('MARKDOWN', 50))).toMatchObject({
    status: 'flagged',
    proposed_action: 'MONITOR',
    reason: expect.stringContaining(cause),
  });
});

test('a proposed price is a whole amount above zero and below the regular one', () => {
  const ladder = policyWith('{"band": "ANY", "action": "MARKDOWN", "markdown_pct": cover_days}');
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 2000 }), fc.integer({ min: 1, max: 1000 }), (current_price_minor, tenths) => {
      const found = judge({ current_price_minor, qty_on_hand: tenths, avg_daily_sales_7d: 10 }, undefined, ladder);
      const price = found.new_price_minor;
      const sound = Number.isInteger(price) && price > 0 && price < current_price_minor;
      expect(found.status).toBe(sound ? 'proposed' : 'no_action');
      expect(sound || price === null).toBe(true);
    }),
    { seed: 11 },
  );
});

test('a markdown that is approved after its goods have expired is not applied', () => {
  expect(whyNotMarkDown(judge({}), NO_RECORD, policyWith(), '2026-03-10')).toBeNull();
  expect(whyNotMarkDown(judge({}), NO_RECORD, policyWith(), '2026-03-11')).toContain('passed its date');
});

test('a markdown does not put a batch back on sale that another sweep has pulled', () => {
  const record = {
    ...NO_RECORD,
    actions: [{ action: 'PULL_FROM_SALE', expiry_date: '2026-03-10', price_minor: null }],
  };
  expect(whyNotMarkDown(judge({}), record, policyWith(), '2026-03-10')).toContain('pulled');
});

test('a waiting sweep that is dated weeks ahead pulls and marks down nothing that is in date', () => {
  const [pull, markdown] = [judge({}, '2026-04-01'), judge({}, '2026-03-09')];
  expect(whyTooEarly(pull, '2026-03-01')).toContain('dated 31 days ahead');
  expect(whyTooEarly(pull, '2026-03-11')).toBeNull();
  expect(whyNotMarkDown(markdown, NO_RECORD, policyWith(), '2026-03-01')).toContain('dated 8 days ahead');
  expect(whyNotMarkDown(markdown, NO_RECORD, policyWith(), '2026-03-08')).toBeNull();
});

test('a line that is repeated counts once, and lines that disagree about a batch are all in doubt', () => {
  const lines = [{}, {}, { sku: 'MILK' }, { sku: 'MILK', qty_on_hand: 3 }];
  const marked = markRepeats(lines.map((fields, index) => line({ ...fields, line: index + 2 })));
  expect(marked.map((each) => judge(each).status)).toEqual(['proposed', 'flagged', 'flagged', 'flagged']);
  expect(marked.map((each) => judge(each, '2026-03-11').status)).toEqual([
    'proposed',
    'flagged',
    'proposed',
    'proposed',
  ]);
});

test('words with a figure are told from words that only quote a name', () => {
  expect(['Pull 7 batches', 'Seven batches', '७ बैच'].map((words) => statesFigures(words, ['7']))).toEqual([
    true,
    true,
    true,
  ]);
  expect(statesFigures('Curd 400 g often sells late', ['Curd 400 g'])).toBe(false);
});

test('a long list is cut between lines, and says how many are left out', () => {
  const { texts, left_out } = inParts(Array(100).fill('x'.repeat(99)), 2);
  expect([texts.join('\n').match(/^x{99}$/gm).length, left_out]).toEqual([50, 50]);
  expect(texts[1]).toMatch(/and 50 more$/);
});
