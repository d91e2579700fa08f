import { expect, test } from 'vitest';
import { calledFaulty, calledKept } from '../../../../policy/conversations/language/index.ts';

const GOODS = ['kettle', 'mug'].map((id) => ({ id, names: [id] }));

test.each([
  ['The kettle and the mug are broken', ['kettle', 'mug']],
  ['The kettle is broken and so is the mug', ['kettle', 'mug']],
  ['I want to return the kettle and the mug, they came damaged', ['kettle', 'mug']],
  ['I want to return the mug and the kettle is cracked', ['kettle']],
  ["The kettle has no power, I don't like the mug", ['kettle']],
  ['I want to return the kettle', []],
])('faulty in "%s": %j', (text, ids) => {
  expect(calledFaulty([text], GOODS).toSorted()).toEqual(ids);
});

test.each([
  ['Return the kettle, I am keeping the mug', ['mug']],
  ["I don't want to keep the mug", []],
  ['The mug is fine but I want to return the mug', []],
  ['The kettle keeps beeping', []],
])('kept in "%s": %j', (text, ids) => {
  expect(calledKept([text], GOODS)).toEqual(ids);
});
