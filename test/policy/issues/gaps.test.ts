import { expect, test } from 'vitest';
import { gapsIn } from '../../../policy/issues/gaps.ts';
import { readComplaint } from '../../../policy/issues/read-complaint.ts';

const goods = [
  { sku: 'MILK', name: 'Toned Milk 500 ml', qty: 3 },
  { sku: 'EGGS', name: 'Farm Eggs 6 pcs', qty: 2 },
  { sku: 'BREAD', name: 'Brown Bread', qty: 1 },
  { sku: 'TOM', name: 'Tomato 500 g', qty: 1 },
  { sku: 'RICE', name: 'Basmati Rice 1 kg', qty: 4 },
  { sku: 'SHAMPOO', name: 'Silk Repair 180 ml', qty: 1 },
  { sku: 'BISCUIT', name: 'Happy Day Cookies', qty: 1 },
  { sku: 'COLA', name: 'Cola 6 x 300 ml', qty: 1 },
];
const factsOf = (text) => ({ text, goods, photo_count: 0, weight: null, rider_note: null, late_stage: 'UNKNOWN' });
const brief = ({ items }) => items.map(({ sku, qty }) => (qty ? `${qty} ${sku}` : sku)).join(' ');

test.each([
  ['Hi, the bread is missing from order 88213. Please refund Rs 45', 'BREAD'],
  ['milk did not come', 'MILK'],
  ['all the milk had curdled', 'MILK'],
  ['both egg trays were crushed', 'EGGS'],
  ['got 3 milk packets, 2 are sour and 1 is fine', '2 MILK'],
  ['bought 4 kg rice and a single packet was torn', '1 RICE'],
  ['2 kg rice missing', '2 RICE'],
  ['paid for 3 milk but received only 2', '1 MILK'],
  ['2 milk and the bread are missing, everything else is fine', '2 MILK BREAD'],
  ['got the bread but it is mouldy', 'BREAD'],
  ['I will never shop here again, you sent stale bread', 'BREAD'],
  ['ordered brown bread but got white', 'BREAD'],
  ['3 me se 1 doodh kharab hai', '1 MILK'],
  ['tamatar sade hue nikle, paise wapas karo', 'TOM'],
  ['Twee pakken melk zijn over de datum', '2 MILK'],
  ['Het brood zat niet in de tas', 'BREAD'],
  ['order came 40 mins late', ''],
])('"%s" is accounted for as %s', (text, items) => {
  const reading = readComplaint(factsOf(text));
  expect([brief(reading), gapsIn(reading, factsOf(text))]).toEqual([items, []]);
});

// Each is held against the reading that a careless reader would give.
test.each([
  ['one egg was cracked', '1 EGGS', 'quantity'],
  ['a tomato was rotten', 'TOM', 'quantity'],
  ['half the bread is mouldy', 'BREAD', 'quantity'],
  ['one can of cola was dented', 'COLA', 'quantity'],
  ['the tomatoes weigh 300 g', 'TOM', 'quantity'],
  ['2 milk are sour and 1 is fine', '1 MILK', 'quantity'],
  ['1 milk leaked and 1 milk was torn', '1 MILK', 'quantity'],
  ['only got the milk', 'MILK', 'quantity'],
  ['bread missing and got 2 milk', 'BREAD', 'quantity'],
  ['chawal kam nikle', 'RICE', 'quantity'],
  ['De helft van de tomaten was rot', 'TOM', 'quantity'],
  ['the milk was leaking', 'MILK', 'no_quantity'],
  ['milk packet missing', 'MILK', 'no_quantity'],
  ['vegetables and bread were mouldy', 'BREAD', 'other_goods'],
  ['bread and paneer missing', 'BREAD', 'other_goods'],
  ['bread and tomatoes missing', 'BREAD', 'other_goods'],
  ['bread missing, tomatoes not ok', 'BREAD', 'other_goods'],
  ['late, and the bread is soup', '', 'other_goods'],
  ['the bread next to the tomatoes has mould', 'BREAD TOM', 'not_named'],
  ['I ordered tomatoes and bread, the bread was stale', 'BREAD TOM', 'not_named'],
  ['got cola and bread, tomatoes missing', 'BREAD TOM', 'not_named'],
  ['the packet leaked in a day', 'BISCUIT', 'not_named'],
  ['I ordered bread. The bag was torn', 'BREAD', 'not_named'],
  ['is the bread expired?', 'BREAD', 'not_named'],
  ['the cola box was torn but the cola is fine', 'COLA', 'not_named'],
  ['Bread is missing. Sorry, found it', 'BREAD', 'not_named'],
  ['got 1 milk instead of 3', '1 MILK', 'quantity'],
  ['bread missing', 'TOM', 'not_named'],
  ['bread is stale', '', 'other_fault'],
  ['conditioner and bread missing', 'BREAD', 'unknown_words'],
  ['Bread missing. Conditioner too.', 'BREAD', 'unknown_words'],
  ['the top tomatoes were squashed', 'TOM', 'unknown_words'],
  ['last week the bread was stale', 'BREAD', 'unknown_words'],
])('"%s" is not accounted for by "%s"', (text, read_as, gap) => {
  const items = [...read_as.matchAll(/(?:(\d) )?([A-Z]+)/g)].map(([, qty, sku]) => ({ sku, qty: qty ? +qty : null }));
  expect(gapsIn({ type: items.length > 0 ? 'QUALITY' : 'LATE', items }, factsOf(text))).toContain(gap);
});

test('a word from the start of a name does not stand for another kind of goods', () => {
  const facts = { ...factsOf('milk is missing'), goods: [{ sku: 'LOAF', name: 'Milk Bread', qty: 1 }] };
  expect(gapsIn(readComplaint(facts), facts)).toEqual(['not_named']);
});

test('a model may know a word for the fault that the rules do not', () => {
  const reading = { type: 'QUALITY', items: [{ sku: 'BREAD', qty: null }] };
  expect(gapsIn(reading, factsOf('the bread is rock hard'))).toEqual([]);
  expect(gapsIn(reading, factsOf('one end of the bread is rock hard'))).not.toEqual([]);
});

test.each([
  ['the apples are missing', 'Apple pie', 'not_named'],
  ['the chocolate is missing', 'Chocolate cake (large)', 'not_named'],
  ['the cheese was mouldy', 'Cheese crackers 200 g', 'not_named'],
  ['the milk is missing', 'Milk chocolate', 'not_named'],
  ['eggs broken', 'Eggs 12 pack', 'no_quantity'],
])('"%s" does not plainly mean all of %s', (text, name, gap) => {
  const facts = {
    ...factsOf(text),
    goods: [
      { sku: '1', name, qty: 1 },
      { sku: '2', name: 'Gouda 48+', qty: 1 },
    ],
  };
  expect(gapsIn(readComplaint(facts), facts)).toContain(gap);
});

test('a SKU that spells its name does not hide the product', () => {
  const facts = { ...factsOf('milk missing'), goods: [{ sku: 'MILK-1L', name: 'Milk 1 l', qty: 1 }] };
  expect([brief(readComplaint(facts)), gapsIn(readComplaint(facts), facts)]).toEqual(['MILK-1L', []]);
});
