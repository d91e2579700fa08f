import { expect, test } from 'vitest';
import { daysAgo, settledMinor } from '../../support/shop.ts';
import { buttonsOf, wordsOf } from '../../support/slack-rules.ts';
import { useSlack } from '../../support/slack-server.ts';
import { cardOf, reads } from '../../support/slack-user.ts';
import { useStack } from '../../support/stack.ts';
import { openDesk } from './desk.ts';

const slack = await useSlack();
const stack = await useStack({ env: slack.env() });
const desk = await openDesk(slack, stack);
const { shop } = desk;
const maria = await desk.hire('maria');

const AMOUNT = 'Lower amount in EUR';

test('a rejection needs its reason, which the card then shows', async () => {
  const { aCase, card } = await desk.waiting();
  await maria.open(card, 'Reject');
  expect(await maria.submit({ Reason: '  ' })).toEqual({ Reason: 'Say why.' });
  expect(await maria.submit({ Reason: 'The soles are worn' })).toBeUndefined();

  expect(await shop.read(aCase)).toMatchObject({ outcome: 'rejected', approvals: [{ note: 'The soles are worn' }] });
  expect(await reads(card, 'Rejected by maria')).toContain('No money moved on this request.\nNote: The soles are worn');
});

test('an amount is lowered as people type it, within their limit, and as store credit', async () => {
  const junior = await desk.hire('junior', { limit_minor: 15_000 });
  const { aCase, card } = await desk.waiting();
  await junior.open(card, 'Change');
  for (const [typed, error] of [
    ['180.01', 'Can only be lowered from €180.00.'],
    ['half', 'This is not an amount in EUR.'],
    ['$120', 'This is not an amount in EUR.'],
    ['12.345', 'This has more than the 2 decimals of EUR.'],
    ['-5', 'This cannot be negative.'],
    ['160', '€160.00 is above your limit of €150.00.'],
  ]) {
    expect(await junior.submit({ [AMOUNT]: typed })).toEqual({ [AMOUNT]: error });
  }
  expect(await junior.submit({ [AMOUNT]: ' € 120,50 ', 'Another resolution': 'Store credit' })).toBeUndefined();

  expect((await shop.read(aCase)).remedies).toMatchObject([{ kind: 'store_credit', amount_minor: 12_050 }]);
  expect(await reads(card, 'Paid: €120.50 store credit')).toContain('€120.50 of the €180.00 asked\nAs: Store credit');
});

test('a form is checked again when it is submitted', async () => {
  const leaver = await desk.hire('leaver');
  const { aCase, card } = await desk.waiting();
  await leaver.open(card, 'Change');
  await shop.put('/v1/staff/leaver', { role: 'associate', slack_user_id: leaver.id });
  expect((await leaver.submit()).notice).toContain('for the role supervisor');
  expect((await shop.read(aCase)).waiting_for).toBe('approval');
});

test('Approve asks which sale it was, and that card too hears that the money moved', async () => {
  const first = await shop.sell({ placed_at: daysAgo(5) });
  const { customer_id } = first;
  const second = await shop.sell({ customer_id, lines: [{ unit_price_minor: 9000 }] });
  const aCase = await shop.bringBack(null, { lookup: { customer_id } });
  const card = await cardOf(slack, aCase);
  expect(wordsOf(card)).toMatch(new RegExp(`Which sale was it\\?[^]*€90.00, .*${second.id}`));

  await maria.open(card, 'Approve');
  const other = 'Or another order id';
  expect((await maria.submit())[other]).toContain('Name the sale');
  expect(await maria.submit({ [other]: 'nothing' })).toEqual({ [other]: 'There is no such sale.' });
  expect((await maria.submit({ 'The sale': '€90.00', [other]: first.id }))[other]).toContain('not both');
  await maria.submit({ 'The sale': '€90.00' });

  const closed = await shop.read(aCase);
  expect([closed.order_id, settledMinor(closed)]).toEqual([second.id, 9000]);
  expect(await reads(card, 'Paid: €90.00 refund')).toContain(`Sale: ${second.id}`);
});

test('a stock source is chosen, unless there is only one', async () => {
  const far = 'x'.repeat(200);
  const several = await desk.ask({ subject: 'stock_source', brief: { source_location_ids: ['utrecht', far] } });
  await maria.open(several.card, 'Approve');
  expect(Object.keys(await maria.submit())).toEqual(['Where the goods come from']);
  await maria.submit({ 'Where the goods': 'xxx' });
  expect((await several.approval()).decision.source_location_id).toBe(far);

  const one = await desk.ask({ subject: 'stock_source', brief: { source_location_ids: ['utrecht'] } });
  await maria.press(one.card, 'Approve');
  await reads(one.card, 'From: utrecht');
});

test('a defect is for its own role, who may ask for new photos', async () => {
  const buyer = await desk.hire('buyer', { role: 'purchasing' });
  const { card, approval } = await desk.ask({ subject: 'defect', roles: ['purchasing'] });
  await maria.press(card, 'Approve');
  expect(await maria.whisper()).toContain('for the role purchasing');

  await buyer.open(card, 'Change');
  await buyer.submit({ Decision: 'Ask for new photos', Note: 'Show the heel' });
  expect(await approval()).toMatchObject({ status: 'photos_requested', decision: { note: 'Show the heel' } });
  await reads(card, 'Sent back for new photos by buyer');
});

test('owed money comes back after a rejection, and is lowered only with how it was made good', async () => {
  const { aCase, card } = await desk.waiting();
  for (const table of ['remedies', 'approvals'])
    await stack.db(table).where({ case_id: aCase.id }).update({ owed: true });
  expect(wordsOf(await maria.open(card, 'Reject'))).not.toContain('photos');
  await maria.submit({ Reason: 'No' });
  await reads(card, 'The money is still owed');

  const again = await cardOf(slack, aCase, 1);
  expect(wordsOf(again)).toContain('This money is owed to the customer');
  await maria.open(again, 'Change');
  expect(Object.keys(await maria.submit({ [AMOUNT]: '100' }))).toEqual(['How was it made good?']);
  await maria.submit({ [AMOUNT]: '100', 'How was it': 'A pair of boots' });
  expect(await reads(again, 'Paid: €100.00')).toContain('Made good: A pair of boots');
});

test('someone whose form will not open is told so', async () => {
  const { card } = await desk.waiting();
  slack.fail('views.open', 'expired_trigger_id');
  await maria.press(card, 'Reject');
  expect(await maria.whisper()).toContain('Slack would not open the form');
});

const entries = (count, label = (number) => `Batch ${number};`) =>
  Array.from({ length: count }, (_, index) => ({
    entry_id: `e${index + 1}`,
    label: label(index + 1),
    amount_minor: 100,
    remedy_id: null,
  }));

test('picks survive paging, a closed form and a restart, and are each person’s own', async () => {
  const joost = await desk.hire('joost');
  const { card, approval } = await desk.ask({ subject: 'entries', entries: entries(123) });
  expect(wordsOf(card)).toMatch(/€123.00 in 123 entries[^]*Batch 10;\n…and 113 more/);

  await maria.open(card, 'Change');
  expect(await maria.submit()).toEqual({ Note: 'Tick at least one entry, or reject them all.' });
  await maria.turn('Next page', { tick: [' 1;', ' 2;', ' 50;'] });
  const last = await maria.turn('Next page', { tick: [' 51;'] });
  expect(wordsOf(last)).toMatch(/Page 3 of 3.* 4 of 123, €4.00/);
  await maria.turn('Previous page', { tick: [' 123;'] });
  expect(wordsOf(await joost.open(card, 'Change'))).toContain(' 0 of 123');

  await stack.stopApi();
  await stack.startApi();
  await maria.open(card, 'Change');
  await maria.submit({ untick: [' 2;'], tick: [' 3;'] });
  expect(await approval()).toMatchObject({
    approved_amount_minor: 500,
    decision: { entry_ids: ['e1', 'e3', 'e50', 'e51', 'e123'] },
  });
  expect(await reads(card, 'Entries: 5 of 123')).toContain('Approved: €1.00 Batch 1;\n• Left out: €1.00 Batch 2;');
  expect(wordsOf(await joost.turn('Next page'))).toContain('already approved by maria');
});

test('"Approve all" takes every entry, and is held to the limit', async () => {
  const junior = await desk.hire('careful', { limit_minor: 299 });
  const { card, approval } = await desk.ask({ subject: 'entries', entries: entries(3) });
  expect(buttonsOf(card).map(({ text }) => text.text)).toEqual([
    'Approve all 3 (€3.00)',
    'Reject all 3 (€3.00)',
    'Change',
  ]);
  expect(buttonsOf(card)[0].confirm).toBeUndefined();
  await junior.press(card, 'Approve all');
  expect(await junior.whisper()).toContain('€3.00 is above your limit');
  await maria.press(card, 'Approve all');
  expect((await approval()).approved_amount_minor).toBe(300);
  await reads(card, 'Entries: all of 3');
});

test('entries that the card or the form never showed are neither approved nor left out in silence', async () => {
  const { card, approval } = await desk.ask({ subject: 'entries', entries: entries(123) });
  expect(buttonsOf(card)[0]).toMatchObject({
    text: { text: 'Approve all 123 (€123.00)' },
    confirm: { text: { text: expect.stringContaining('includes 113 that this card does not list') } },
  });
  await maria.open(card, 'Change');
  await maria.turn('Next page', { tick: [' 1;'] });
  await maria.submit({ tick: [' 51;'] });
  expect(await reads(card, 'Entries: 2 of 123')).toContain('Asked again on a new card: 23');
  const { case_id } = await approval();
  expect(await stack.db('approvals').where({ case_id, subject: 'entries', status: 'pending' })).toMatchObject([
    { amount_minor: 2300, brief: { entry_count: 23 } },
  ]);
});

test('of the most entries that a decision can name, all but one are picked', async () => {
  const { card, approval } = await desk.ask({
    subject: 'entries',
    entries: entries(20_000, (number) => (number > 100 ? `Batch ${number};` : '<&> '.repeat(1000))),
  });
  await maria.open(card, 'Change');
  await maria.turn('Tick all');
  expect(wordsOf(await maria.turn('Previous page'))).toContain('Page 400 of 400');
  await maria.submit({ untick: [' 20000;'] });
  expect((await approval()).approved_amount_minor).toBe(1_999_900);
});
