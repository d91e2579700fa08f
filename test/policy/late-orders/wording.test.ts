import { describe, expect, test } from 'vitest';
import { readCancelWish } from '../../../policy/late-orders/cancel-wish.ts';
import { keepsToNotice } from '../../../policy/late-orders/draft.ts';
import { countDay, keepsToCounts, plainSummary } from '../../../policy/late-orders/roll-up.ts';
import { lateOrderTemplates } from '../../../policy/late-orders/messages.ts';

describe('a wish to cancel', () => {
  test.each([
    ...Object.values(lateOrderTemplates.late_cancel_words),
    'CANCEL',
    ' "Cancel my order." ',
    'pls cancle',
    'Can you cancel it?',
    'I can’t wait any longer, just cancel it',
    'No, cancel it please',
    'i dont want it anymore',
    'order cancel kar do bhai',
    'ab nahi chahiye',
    'ऑर्डर कैंसल कर दो',
  ])('is plain in %s', (reply) => expect(readCancelWish(reply)).toBe('yes'));

  test.each([
    "Don't cancel",
    'please do not cancel my order',
    'cancel mat karo',
    'रद्द मत करो',
    'niet annuleren',
    'Can I cancel?',
    'Why did you cancel my order',
    'cancel the milk',
    'If it is not here by 9, cancel it',
    'Cancel it. Actually no, I will wait',
    'cancel, no',
  ])('is not taken from %s', (reply) => expect(readCancelWish(reply)).toBe('perhaps'));

  test.each(['ok', 'Where is it?', '1', '👍', "I don't want it cold"])('is absent from %s', (reply) =>
    expect(readCancelWish(reply)).toBe('no'),
  );
});

describe('a draft', () => {
  const notice = { text: '', language: 'en', shop: '24Seven', eta: '8:45\u202Fpm', cancel_words: 'cancel my order' };
  const GOOD = '24Seven: sorry, we are behind. It should reach you by 8:45 pm, or reply "cancel my order".';

  test('passes with our time and our way to cancel', () => expect(keepsToNotice(GOOD, notice)).toBe(true));

  test.each([
    'Maybe by 8:30 pm.',
    'Just ten more minutes.',
    'Within the hour.',
    'It may come tomorrow.',
    'Have ₹50.',
    'Have fifty rupees.',
    'We will add a credit.',
    'Delivery is FREE.',
    'We will make it up to you.',
    'The next one is on us.',
    'You will be compensated.',
    'See zipcart.example/late',
    'Only ५ more.',
    'Sorry. '.repeat(50),
  ])('fails with "%s"', (extra) => expect(keepsToNotice(`${GOOD} ${extra}`, notice)).toBe(false));

  test('fails if it changes or drops what it was given', () => {
    for (const [ours, theirs] of [
      ['8:45', '18:45'],
      ['pm', 'am'],
      [' my order', ''],
    ]) {
      expect(keepsToNotice(GOOD.replace(ours, theirs), notice)).toBe(false);
    }
    expect(keepsToNotice(GOOD, { ...notice, eta: null })).toBe(false);
    expect(keepsToNotice(GOOD, { ...notice, cancel_words: null })).toBe(false);
    expect(keepsToNotice(GOOD, { ...notice, language: 'hi' })).toBe(false);
  });

  test.each([
    ['hi', 'माफ़ कीजिए, ऑर्डर में देर है।', ['दस मिनट लगेंगे।', 'हम आपको क्रेडिट देंगे।', 'रिफ़ंड मिलेगा।']],
    ['nl', 'Sorry, we zijn te laat.', ['Nog een kwartiertje.', 'U krijgt winkeltegoed.', 'U krijgt een waardebon.']],
  ])('is checked in %s too', (language, good, extras) => {
    const plain = { ...notice, language, eta: null, cancel_words: null };
    expect(keepsToNotice(good, plain)).toBe(true);
    expect(extras.filter((extra) => keepsToNotice(`${good} ${extra}`, plain))).toEqual([]);
  });
});

test('a roll-up may name only the counts and hours that are in its table', () => {
  const counts = countDay([
    { hour: 9, stage: 'PACKING', count: 1 },
    { hour: 19, stage: 'RIDER_UNASSIGNED', count: 4 },
    { hour: 20, stage: 'RIDER_UNASSIGNED', count: 2 },
    { hour: 19, stage: null, count: 33 },
  ]);
  expect(plainSummary(counts)).toBe(
    '7 of 40 orders ran late. The commonest cause was the wait for a rider (6), with 4 placed in the hour from 19:00.',
  );
  expect(keepsToCounts('6 waited for riders from 19:00 to 21:00, and 1 was packed late at 9:00.', counts)).toBe(true);
  expect(['8 ran late.', 'Most came at 14:00.', 'That is 7%.'].filter((text) => keepsToCounts(text, counts))).toEqual(
    [],
  );
});
