import { expect, test } from 'vitest';
import { readDecimal, UNREADABLE } from '../../../clients/console/lib/decimals.ts';

test.each([
  ['18,05', 'nl-NL', 1805],
  ['18.05', 'nl-NL', 1805],
  ['18,05', 'en-US', 1805],
  ['18,', 'nl-NL', 1800],
  [',5', 'nl-NL', 50],
  ['1.250', 'nl-NL', 125_000],
  ['1.250,5', 'nl-NL', 125_050],
  ['1 250,50', 'fr-FR', 125_050],
  ['1,250.50', 'en-US', 125_050],
  ['1,25,000', 'en-IN', 12_500_000],
  [' ', 'en-US', null],
])('%j in %s is %j', (typed, locale, minor) => {
  expect(readDecimal(typed, 2, locale)).toBe(minor);
});

test.each(['18,055', '1,250.50', '1.2.3', '0.250', '-5', '1e3', '12a', ',', '8712345678906'])(
  '%j is no amount in nl-NL',
  (typed) => expect(readDecimal(typed, 2, 'nl-NL')).toBe(UNREADABLE),
);

test('the decimals are as many as the currency or the quantity has', () => {
  expect(readDecimal('0.250', 3, 'nl-NL')).toBe(250);
  expect(readDecimal('1,250', 0, 'ja-JP')).toBe(1250);
  expect(readDecimal('12.5', 0, 'ja-JP')).toBe(UNREADABLE);
});
