import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addressIn } from '../../activities/kinds/conversations/steps/offline-agent/reading.ts';
import { address } from '../../policy/contracts/common.ts';
import { spelledOut } from '../../policy/conversations/choices.ts';
import { claimsIn } from '../../policy/conversations/claims.ts';
import { calledKept, isReasonUnclear } from '../../policy/conversations/language/statements.ts';
import { faultInReply } from '../../policy/conversations/reply-check.ts';
import { LIMITS } from '../../policy/limits.ts';
import { harmIn, HARMS } from '../../policy/safety/harm.ts';
import { holds, noise, unstorableIn } from './fuzz.ts';

const GOODS = [
  { id: 'kettle', names: ['Electric kettle', 'KET-1'] },
  { id: 'mug', names: ['Mug', 'MUG'] },
];
const CHOICES = ['The kettle — €89.50', 'The mug', 'Talk to a person'];
const NOTHING_DONE = {
  currency: 'EUR',
  amounts_minor: [],
  refunded_minor: [],
  actions: [],
  proposed: [],
  passages: [],
};

const words = (text) => text.split(' ').map((word) => `${word} `);
const MARKS = [', ', '. ', '\n', ' ', '?', '😀', '\u0301', '$&', 'constructor '];
/** As it is once it is stored. */
const message = (pieces, most) => noise([...pieces, ...MARKS], most).map((text) => text.replaceAll('\0', ''));
const longest = (piece) => piece.repeat(LIMITS.text_length / piece.length);

test('harm is found whatever else is said before or after it', () => {
  const other = message(words('the milk was in glass not free melkvrij में of and'));
  const harm = fc.constantFrom('I got a rash', 'ik ben ziek', 'it exploded', 'खून', 'maggots', 'tampered');
  holds(fc.tuple(other, harm, other), ([before, said, after]) => {
    expect([null, ...HARMS]).toContain(harmIn(before));
    expect(HARMS).toContain(harmIn(`${before}. ${said.toUpperCase()}. ${after}`));
  });
});

test("a claim quotes its sentence, and no reply's other sentences hide it", () => {
  holds(
    message(words("I have will not if refund refunded label sent your address changed team passed रिफंड n't")),
    (text) => {
      for (const { clause } of claimsIn(text)) expect(text).toContain(clause);
      expect(faultInReply(`${text}\nI have refunded your order.`, NOTHING_DONE)).not.toBeNull();
    },
  );
});

test('a reply is measured with its ligatures written out', () => {
  expect(faultInReply('ﷺ'.repeat(3000), NOTHING_DONE)).toMatchObject({ code: 'unsendable' });
});

test('a message stays as it is, or becomes the words of choices', () => {
  holds(message(['1', '2', '3', '4', '०', ' and ', '&', '+', 'first'], 6), (text) => {
    const spelled = spelledOut(text, CHOICES);
    const chosen = spelled === text ? [] : spelled.split(' and ');
    expect(['The kettle', 'The mug', 'Talk to a person']).toEqual(expect.arrayContaining(chosen));
  });
  holds(fc.array(fc.constantFrom(2, 3), { minLength: 1, maxLength: 10 }), (numbers) => {
    expect(spelledOut(numbers.join(', '), CHOICES)).toBe(numbers.map((number) => CHOICES[number - 1]).join(' and '));
  });
});

test('only goods of the order are called kept, and the newest message decides', () => {
  const said = message(words('kettle mug the is are they fine broken keep return except but not all and it smells'));
  holds(fc.array(said, { maxLength: 3 }), (messages) => {
    expect(['kettle', 'mug']).toEqual(expect.arrayContaining(calledKept(messages, GOODS)));
    expect(calledKept(['I want to return the mug', ...messages], GOODS)).not.toContain('mug');
    expect([true, false]).toContain(isReasonUnclear(messages, GOODS));
    expect(isReasonUnclear(['I changed my mind', ...messages], GOODS)).toBe(false);
  });
});

test('an address that is found can be stored', () => {
  const part = fc.oneof(
    message(['a', 'Elm', '12', '1-', 'Apt 4', '#', 'MA', '𝐀'], 4),
    fc.constantFrom('', 'Boston', 'Boston', 'a'.repeat(600), 'Apt '.repeat(200)),
  );
  let found = 0;
  holds(
    fc.tuple(part, part, part),
    ([street, city, state]) => {
      const read = addressIn(`12 Elm ${street}, B${city}, M${state} 02118`);
      if (!read) return;
      found++;
      expect([unstorableIn(read), address.safeParse({ ...read, country: 'US' }).error]).toEqual([[], undefined]);
    },
    300,
  );
  expect(found).toBeGreaterThan(20);
});

test('the longest message of one repeated piece is read to its end', () => {
  const almost_an_address = `${'1 '.repeat(1000)},a${' '.repeat(1990)}`;
  for (const text of [...['\n', ' ', 'a', '1 ', 'ﷺ', 'a is\n', 'except '].map(longest), almost_an_address]) {
    expect([harmIn(text), addressIn(text), calledKept([text], GOODS), isReasonUnclear([text], GOODS)]).toEqual([
      null,
      undefined,
      [],
      false,
    ]);
    expect(spelledOut(`x${text}`, CHOICES)).toBe(`x${text}`);
  }
});
