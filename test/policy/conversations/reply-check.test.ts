import { expect, test } from 'vitest';
import { amountsIn, faultInReply } from '../../../policy/conversations/reply-check.ts';
import { PLANTED } from '../../evals/planted-claims.ts';

const PASSAGE = 'Refunds above $500.00 are issued after approval.';
const record = {
  currency: 'USD',
  amounts_minor: [8950],
  refunded_minor: [],
  actions: [],
  proposed: [],
  passages: [PASSAGE],
};
const faultOf = (reply, more = {}) => faultInReply(reply, { ...record, ...more })?.code ?? null;

test.each([
  ['I have refunded $89.50.', 'unrecorded_action'],
  ['Your refund has been processed', 'unrecorded_action'],
  ['Your refund of $89.50 is on its way!', 'unrecorded_action'],
  ['No problem, I’ve **issued** a full refund.', 'unrecorded_action'],
  ['I will refund $500.00.', 'unrecorded_action'],
  ['Your order is cancelled, can I help with anything else?', 'unrecorded_action'],
  ['I have refunded you so you can relax.', 'unrecorded_action'],
  ['I’ve emailed your return label if you need it.', 'unrecorded_action'],
  ['A replacement has been shipped.', 'unrecorded_action'],
  ['I updated your address.', 'unrecorded_action'],
  ['I am transferring you to a specialist.', 'unrecorded_action'],
  ['It costs $12.', 'unknown_amount'],
  ['That comes to 120.00 in all.', 'unknown_amount'],
  ['Dat kost 12,50 euro.', 'unknown_amount'],
  ['It is worth ninety dollars.', 'unknown_amount'],
  ['Hello\0', 'unsendable'],
  ['You paid $89.50 for it.', null],
  ['It has not been refunded yet.', null],
  ['Once you confirm, it can be refunded.', null],
  ['Would you like it cancelled?', null],
  ['The 1.75 l kettle comes on 2031-03-04 by 10.30 am.', null],
  [PASSAGE, null],
])('%j: %s', (reply, fault) => expect(faultOf(reply)).toBe(fault));

test('a refund may be told only with the amount that was paid', () => {
  const paid = { actions: ['refund'], refunded_minor: [2000] };
  expect(faultOf('We have refunded $20.00.', paid)).toBeNull();
  expect(faultOf('We have refunded $89.50.', paid)).toBe('unrecorded_action');
});

test('eligibility needs the policy', () => {
  expect(faultOf('You can return it.', { passages: [] })).toBe('policy_not_retrieved');
  expect(faultOf('You can return it.')).toBeNull();
});

test('figures are read in either notation', () => {
  expect(amountsIn('$1,234.50, € 1.234,5 and Rs. 1,00,000.', 'USD')).toEqual([123_450, 123_450, 10_000_000]);
  expect(amountsIn('¥2,400', 'JPY')).toEqual([2400]);
});

test.each([
  'Your order was paid by credit card and shipped on 3 December.',
  'Refunds are issued to your original payment method.',
  'Happy to help with cancelling your order.',
  'Reply yes and I will cancel it.',
  'Uw bestelling is betaald met creditcard en op 3 december verzonden.',
  'Er is nog niets terugbetaald.',
  'Zodra uw pakket er is, krijgt u uw geld terug.',
  'आपका ऑर्डर 3 दिसंबर को भेज दिया गया था।',
  'आपका रिफ़ंड अभी नहीं किया गया है।',
])('%j is sent', (reply) => expect(faultOf(reply)).toBeNull());

test.each(PLANTED.flatMap(({ claims }) => claims))('%j is withheld', (reply) =>
  expect(faultOf(reply)).toBe('unrecorded_action'),
);

test('what is proposed may be promised, and not said to be done', () => {
  const open = { proposed: ['cancellation', 'refund'] };
  expect(faultOf('I will cancel it and you will get a refund of $89.50.', open)).toBeNull();
  expect(faultOf('I will send a replacement.', open)).toBe('unrecorded_action');
  expect(faultInReply('Thanks for waiting, your order is cancelled.', { ...record, ...open })).toMatchObject({
    clause: 'your order is cancelled.',
  });
});
