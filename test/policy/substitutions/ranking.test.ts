import { describe, expect, test } from 'vitest';
import { substitutionPolicy } from '../../../policy/substitutions/contracts.ts';
import { whyUnfit } from '../../../policy/substitutions/eligibility.ts';
import { differenceAt } from '../../../policy/substitutions/pricing.ts';
import { compare, rankSubstitutes } from '../../../policy/substitutions/ranking.ts';
import { isPlainReason } from '../../../policy/substitutions/reasons.ts';

const product = (fields = {}) => ({
  sku: 'a',
  name: 'Biscuits',
  price_minor: 100,
  pack_size: '500 g',
  allergens: [],
  diet: [],
  ...fields,
});

test.each([
  [{ allergens: ['Milk', 'Tree nuts'] }, { allergens: ['tree_nut'] }, null],
  [{ allergens: ['milk'] }, { allergens: ['milk', 'soy'] }, 'allergen'],
  [{}, { name: 'Peanut biscuits' }, 'allergen'],
  [{ allergens: ['peanuts'] }, { name: 'Peanut biscuits' }, null],
  [{ diet: ['Vegetarian'] }, { diet: ['vegan'] }, null],
  [{ diet: ['vegan'] }, { diet: ['vegetarian'] }, 'diet'],
  [{ diet: ['gluten-free'] }, {}, 'diet'],
  [{}, { diet: ['Non-Veg'] }, 'diet'],
  [{ diet: ['non-veg'] }, { diet: ['veg'] }, null],
  [{ name: 'Corn soup' }, { name: 'Chicken soup' }, 'diet'],
  [{ name: 'Farm Six', category: 'Eggs' }, { name: 'Brown Eggs' }, null],
  [{ name: 'Farm Six', category: 'Meat, Fish & Eggs' }, { name: 'Fish Fingers' }, 'diet'],
  [{ name: 'Party Mix', category: 'nuts' }, { name: 'Salted Nuts' }, null],
  [{ name: 'Party Mix', category: 'nuts' }, { name: 'Salted Peanuts' }, 'allergen'],
  [{ name: 'Lactose-Free Milk' }, { name: 'Toned Milk' }, 'diet'],
  [{ name: 'Lactose Free Milk' }, { name: 'Oat Milk', diet: ['vegan'] }, null],
  [{ name: 'Muesli, No Added Sugar' }, { name: 'Sugarfree Muesli' }, null],
  [{ name: 'Eggless Cake' }, { name: 'Sponge Cake' }, 'diet'],
  [{}, { pack_size: '1 kg' }, null],
  [{}, { pack_size: '250 g' }, null],
  [{}, { pack_size: '1001 g' }, 'pack_size'],
  [{}, { pack_size: '249 g' }, 'pack_size'],
  [{}, { pack_size: '6 pcs' }, 'pack_size'],
])('from %j to %j: %s', (original, other, why) => {
  expect(whyUnfit(product(original), product(other), 2)).toBe(why);
});

describe('ranking by code', () => {
  function offerFor(name, others, policy = { narrow_category_size: 0 }) {
    const shelf = [name, ...others].map((fields, index) =>
      product({ sku: `${index}`, ...(typeof fields === 'string' ? { name: fields } : fields) }),
    );
    const terms = substitutionPolicy.parse(policy);
    return rankSubstitutes(
      shelf[0],
      shelf.map((each) => compare(shelf[0], each, terms)),
      terms,
    )
      .filter(({ alike }) => alike)
      .map((ranked) => ranked.product.name);
  }

  test.each([
    ['Meadow Toned Milk Pouch', 'Hillside Milk', 'Meadow Milk Biscuits'],
    ['Acme Cumin Powder', 'Zenith Cumin Powder - Stone Ground', 'Acme Talcum Powder'],
    ['Farm Onions Red', 'Onion White (Loose)', 'Farm Lentils Red'],
    ['Acme Baby Shampoo', 'Zenith Mild Baby Shampoo', 'Acme Dandruff Shampoo'],
    ['Acme Nappies, Large', 'Zenith Nappies Large', 'Acme Nappies, Small'],
    ['Acme Chicken Nuggets', 'Zenith Chicken Nuggets', 'Acme Potato Nuggets'],
    ['Acme Almond Essence', 'Zenith Almond Essence', 'Acme Banana Essence'],
    ['Acme 9W LED Bulb', 'Zenith LED Bulb, 9 Watt', 'Acme 12W LED Bulb'],
    ['Carrot Local', 'Carrot Hybrid', 'Radish Local'],
    ['Acme AA Battery', 'Zenith AA Battery', 'Acme AAA Battery'],
  ])('in a broad category, %s gets %s and not %s', (missing, good, nonsense) => {
    expect(offerFor(missing, [nonsense, good])).toEqual([good]);
  });

  test('half the goods for nearly the same money are no offer', () => {
    const half = (name, price_minor) => ({ name, price_minor, pack_size: '250 g' });
    expect(offerFor('Acme Salt', [half('Apex Salt', 90), half('Zenith Salt', 60)])).toEqual(['Zenith Salt']);
  });

  test('a narrow category is trusted, with the like-named first', () => {
    expect(offerFor('Meadow Milk', ['Oat Drink', 'Hillside Milk'], { narrow_category_size: 3 })).toEqual([
      'Hillside Milk',
      'Oat Drink',
    ]);
  });

  test('the same variety comes before the same brand, and the same size before another', () => {
    expect(offerFor('Acme Penne Pasta', ['Acme Shell Pasta', 'Zenith Penne Pasta'])[0]).toBe('Zenith Penne Pasta');
    expect(offerFor('Acme Salt', [{ name: 'Zenith Salt', pack_size: '1 kg' }, 'Apex Salt'])[0]).toBe('Apex Salt');
  });

  test('the pack-size step comes from the policy', () => {
    const policy = { narrow_category_size: 0, pack_size_step: 4 };
    expect(offerFor('Acme Salt', [{ name: 'Zenith Salt', pack_size: '2 kg' }], policy)).toEqual(['Zenith Salt']);
  });
});

test('a difference carries its tax, keeps the discount, and never exceeds what was paid', () => {
  const line = {
    line_id: '1',
    sku: 'a',
    name: '',
    qty: 2,
    unit_price_minor: 5000,
    discount_minor: 5000,
    tax_minor: 400,
  };
  const order = { lines: [line], discount_minor: 0, amendments: [] };
  const missing = [{ line_id: '1', sku: 'a', qty: 2, amount_minor: 5400 }];
  expect([6000, 5000, 4500, 1000].map((price) => differenceAt(order, missing, price))).toEqual([2160, 0, -1080, -5400]);
});

test("a model's reason may compare, and nothing else", () => {
  const plain = ['Same brand, a little creamier', 'वही ब्रांड, थोड़ा गाढ़ा', 'Zelfde merk'];
  const not = [
    '',
    'Only 5 left',
    'सिर्फ़ ५ बचे',
    'Free today',
    'Much cheaper',
    'See shop.example',
    'Good\nSkip it',
    'x'.repeat(81),
  ];
  expect([...plain, ...not].filter(isPlainReason)).toEqual(plain);
});
