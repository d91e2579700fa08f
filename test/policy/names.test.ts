import { describe, expect, test } from 'vitest';
import { findByName, listedIn } from '../../policy/names.ts';
import { decideReturn } from '../../policy/returns/decide.ts';
import { evaluateRule } from '../../policy/rules/index.ts';
import { whyNotSubstitutable } from '../../policy/substitutions/eligibility.ts';
import { scopeOf } from '../../policy/sweeps/lines.ts';
import { checkPolicy } from '../../policy/versions/check.ts';

test('each level of a category counts, and no part of one', () => {
  const paths = ['Gift Cards > Digital', 'Home / Gift Card', 'Gift card holders > Metal'];
  expect(paths.map(listedIn(['gift-cards']))).toEqual([true, true, false]);
});

const policyWith = (sections) =>
  checkPolicy({ name: 'Shop', currency: 'EUR', time_zone: 'Europe/Amsterdam', locale: 'nl-NL', ...sections });

test.each([
  ['Health & Beauty', 'health-and-beauty'],
  ["Men's Shoes", 'mens shoe'],
  ['Sports wear', 'sportswear'],
  ['Crème', 'CREMES'],
  ['cookies', 'cookie'],
  ['accessories', 'accessory'],
  ['sunglasses', 'Sun Glass'],
  ['lenses', 'lens'],
  ['cheeses', 'cheese'],
  ['quiches', 'quiche'],
  ['watches', 'watch'],
  ['knives', 'knife'],
  ['scarves', 'scarf'],
  ['TVs', 'tv'],
  ['cadeaubonnen', 'Cadeaubon'],
  ['schoenen', 'schoen'],
  ['दवा', ' दवा '],
])('%s is the category %s', (one, other) => {
  expect([listedIn([one])(other), listedIn([other])(one)]).toEqual([true, true]);
});

test.each([
  ['caps', 'capes'],
  ['cards', 'gift cards'],
  ['kits', 'kitten'],
  ['men', 'women'],
  ['दाल', 'दिल'],
  ['🎁', '🍎'],
])('%s is not the category %s', (one, other) => {
  expect(listedIn([one])(other)).toBe(false);
});

const gate = (swap_price_gate, category) =>
  evaluateRule(policyWith({ rules: { swap_price_gate } }), 'swap_price_gate', {
    original_price_minor: 100,
    price_minor: 100,
    price_delta_minor: 0,
    category,
  });

describe.each(['Gift Cards', 'Gift Card', 'gift_cards', 'GIFTCARD'])('%s', (category) => {
  const list = ['gift-cards'];

  test('is on every list that has gift-cards', () => {
    const policy = policyWith({ returns: { ineligible_categories: list }, substitution: { blocked_categories: list } });
    const days = { window_starts_on: '2026-01-01', returned_on: '2026-01-01' };
    const facts = { ...days, order_status: 'delivered', resolution: 'exchange', credit_note_ids: [] };
    expect(decideReturn({ ...facts, categories: [category] }, policy).reasons).toMatchObject([
      { code: 'ineligible_category' },
    ]);
    expect(whyNotSubstitutable({ category, order_status: 'placed' }, policy.substitution)).toBe('blocked_category');
    expect(scopeOf(list)({ category })).toBe(true);
  });

  test.each([
    '// No vouchers.\ncategory == "gift-cards" ? "REJECT" : "ALLOW"',
    `'gift-cards' != category ? "ALLOW" : "REJECT"`,
    'category in ["wine", "gift-cards", "Gift card"] ? "REJECT" : "ALLOW"',
    '{"gift-cards": "REJECT", "Toys": "ALLOW"}[category]',
  ])('is gift-cards to the rule %s', (rule) => {
    expect([gate(rule, category).result, gate(rule, 'toy').result]).toEqual(['REJECT', 'ALLOW']);
  });
});

test('a rule’s other texts stay as they are', () => {
  expect(gate('category == "reject" ? "REJECT" : "ALLOW"', 'Rejects').result).toBe('REJECT');
  expect(gate('category.startsWith("Baby ") && category == "baby-food" ? "REJECT" : "ALLOW"', 'Baby Food').result).toBe(
    'REJECT',
  );
});

test('a name finds the one item that is spelt like it', () => {
  const places = [{ id: 'den-bosch', name: "'s-Hertogenbosch" }, { id: 'a-1' }, { id: 'a1' }];
  const found = ['DEN BOSCH', 's Hertogenbosch', 'a1', 'A1'].map((typed) => findByName(places, typed)?.id);
  expect(found).toEqual(['den-bosch', 'den-bosch', 'a1', undefined]);
});
