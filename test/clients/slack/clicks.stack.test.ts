import { expect, test } from 'vitest';
import { requestApproval } from '../../../activities/core/approvals/requests.ts';
import { remediesOfCase } from '../../../activities/core/ledger/remedies.ts';
import { eventually } from '../../support/eventually.ts';
import { settledMinor } from '../../support/shop.ts';
import { buttonsOf, wordsOf } from '../../support/slack-rules.ts';
import { useSlack } from '../../support/slack-server.ts';
import { cardOf, cardsOf, reads, signed, slackUser } from '../../support/slack-user.ts';
import { useStack } from '../../support/stack.ts';
import { openDesk } from './desk.ts';

const slack = await useSlack();
const other_slack = await useSlack('other');
const stack = await useStack({
  env: {
    ...slack.env(),
    ...other_slack.env({ prefix: 'OTHER_' }),
    PUBLIC_URL: 'https://makegood.example',
    TEMPORAL_UI_URL: 'https://temporal.example',
  },
});
const desk = await openDesk(slack, stack);
const { shop } = desk;
const maria = await desk.hire('maria', { name: 'Maria' });
const joost = await desk.hire('joost');

const statusOf = async (aCase) => (await shop.get(`/v1/cases/${aCase.id}`)).approvals[0].status;

test('a card holds what a manager needs, and their click pays once and rewrites it', async () => {
  const { aCase, card } = await desk.waiting({ line: { name: 'Runner 42' } });
  expect(card.channel).toBe('CDEFAULT');
  expect(buttonsOf(card).map(({ text }) => text.text)).toEqual(['Approve', 'Reject', 'Change']);
  for (const words of [
    '€180.00 refund',
    '1 × Runner 42',
    'Reason: Over cap',
    'Changed mind',
    'Above €150.00 an order needs a supervisor',
    'Waiting since',
    ...aCase.approvals[0].tried,
    `<https://makegood.example/cases/${aCase.id}|`,
    `<https://temporal.example/namespaces/default/workflows/${aCase.id}|`,
  ]) {
    expect(wordsOf(card)).toContain(words);
  }

  expect((await maria.press(card, 'Approve')).status).toBe(200);
  expect(await statusOf(aCase)).toBe('approved');
  expect(await reads(card, 'Paid: €180.00 refund (sandbox)')).toContain('Approved by Maria (maria)');
  expect(buttonsOf(card)).toEqual([]);
  expect(settledMinor(await shop.read(aCase))).toBe(18_000);
  expect(cardsOf(slack, aCase)).toHaveLength(1);
});

test('a forged, altered, stale, postdated or unsigned click is a 401 and changes nothing', async () => {
  const { aCase, card } = await desk.waiting();
  const now_s = Math.floor(Date.now() / 1000);
  for (const sign of [
    (body) => signed(body, 'a guess'),
    (body) => signed(`${body}&`, slack.signing_secret),
    (body) => signed(body, slack.signing_secret, now_s - 310),
    (body) => signed(body, slack.signing_secret, now_s + 400),
    (body) => signed(body, slack.signing_secret, 'soon'),
    () => ({}),
  ]) {
    expect((await maria.press(card, 'Approve', { sign })).status).toBe(401);
  }
  expect(await statusOf(aCase)).toBe('pending');

  const headers = { 'content-type': 'application/x-www-form-urlencoded; charset=utf-8' };
  await maria.press(card, 'Approve', { sign: (body) => signed(body, slack.signing_secret, now_s - 200), headers });
  expect(await statusOf(aCase)).toBe('approved');
});

test('someone who may not decide is told why, in private', async () => {
  const asker = await desk.hire('asker');
  const { aCase, card } = await desk.waiting({ who: 'asker' });
  const neighbours = await openDesk(slack, stack);
  for (const [person, why] of [
    [slackUser(slack, stack, 'USTRANGER'), 'link your Slack id, USTRANGER'],
    [await neighbours.hire('maria'), 'not known to Makegood as staff here'],
    [await desk.hire('till', { role: 'associate' }), 'for the role supervisor'],
    [await desk.hire('utrecht', { location_ids: ['utrecht'] }), 'You do not work at amsterdam'],
    [await desk.hire('junior', { limit_minor: 17_999 }), '€180.00 is above your limit of €179.99'],
    [asker, 'Nobody decides their own request'],
  ]) {
    expect((await person.press(card, 'Approve')).status).toBe(200);
    expect(await person.whisper()).toContain(why);
  }
  await asker.press(card, 'Change');
  expect(await asker.whisper()).toContain('Nobody decides their own request');
  expect(slack.forms[asker.id]).toBeUndefined();
  expect(await statusOf(aCase)).toBe('pending');
});

test("one tenant's secret decides nothing for a tenant that has another", async () => {
  const theirs = await openDesk(other_slack, stack, { id: 'other' });
  const their_maria = await theirs.hire('maria', { slack_user_id: maria.id });
  const [ours, their] = [await desk.waiting(), await theirs.waiting()];
  expect(cardsOf(slack, their.aCase)).toEqual([]);

  await maria.press(their.card, 'Approve');
  expect(await maria.whisper()).toContain('This workspace has no such request');
  await their_maria.press(ours.card, 'Approve');
  expect(await their_maria.whisper()).toContain('This workspace has no such request');
  expect(await statusOf(ours.aCase)).toBe('pending');
  expect((await theirs.shop.read(their.aCase)).waiting_for).toBe('approval');

  await their_maria.press(their.card, 'Approve');
  expect(settledMinor(await theirs.shop.read(their.aCase))).toBe(18_000);
});

test('approved twice at once and then rejected by a colleague: one payout, and later clicks see the decision', async () => {
  const { aCase, card } = await desk.waiting();
  const as_posted = { ...card };
  await joost.open(card, 'Reject');

  await Promise.all([maria.press(as_posted, 'Approve'), maria.press(as_posted, 'Approve')]);
  expect(await maria.whisper()).toContain('Nothing was changed. This was already approved by maria');
  expect((await joost.submit({ Reason: 'Worn' })).notice).toContain('already approved by maria');
  await joost.press(as_posted, 'Reject');
  expect(await joost.whisper()).toContain('already approved by maria');

  const closed = await shop.read(aCase);
  expect(closed.remedies).toMatchObject([{ status: 'settled', amount_minor: 18_000 }]);
  expect(closed.timeline.filter(({ type }) => /^approval\.(approved|rejected)/.test(type))).toHaveLength(1);
});

test('of an approval and a rejection at the same moment one wins, and the card shows that one', async () => {
  const { aCase, card } = await desk.waiting();
  await joost.open(card, 'Reject');
  const [, lost] = await Promise.all([maria.press(card, 'Approve'), joost.submit({ Reason: 'Worn' })]);

  expect(lost?.notice ?? (await maria.whisper())).toContain(lost ? 'approved by maria' : 'rejected by joost');
  expect(settledMinor(await shop.read(aCase))).toBe(lost ? 18_000 : 0);
  await reads(card, lost ? 'Approved by Maria' : 'Rejected by joost');
});

test('a superseded, withdrawn or expired card says so, and a click on it changes nothing', async () => {
  const hasty = await openDesk(slack, stack, { policy: { approvals: { deadline: '2s' } } });
  const hasty_maria = await hasty.hire('maria');
  const unanswered = await hasty.waiting();
  const { aCase, card } = await desk.waiting();
  const as_posted = { ...card };

  await desk.within(aCase, async (scope) => {
    const [remedy] = await remediesOfCase(scope.trx, aCase.id);
    await requestApproval(scope, { subject: 'remedy', remedy, reasons: [{ code: 'again', policy_line: 'Again.' }] });
  });
  await reads(card, 'Superseded by a newer request');
  await maria.press(as_posted, 'Approve');
  expect(await maria.whisper()).toContain('superseded by a newer one');

  const second = await cardOf(slack, aCase, 1);
  const second_as_posted = { ...second };
  await shop.event(aCase, 'cancel');
  await reads(second, 'Withdrawn with its case');
  await maria.press(second_as_posted, 'Approve');
  expect(await maria.whisper()).toContain('withdrawn');

  expect(await reads(unanswered.card, 'Expired before anyone decided')).toContain('No money moved');
  const { args: first } = slack.calls.find(({ args }) => args.text?.includes(unanswered.aCase.reference));
  await hasty_maria.press({ ...unanswered.card, blocks: first.blocks }, 'Approve');
  expect(await hasty_maria.whisper()).toContain('expired before anyone decided');
  expect(settledMinor(await hasty.shop.read(unanswered.aCase)) + settledMinor(await shop.read(aCase))).toBe(0);
});

test('a decision by API rewrites the card, which then follows the money', async () => {
  const order = await shop.sell({
    lines: [{ unit_price_minor: 18_000 }],
    payments: [{ method: 'cash', amount_minor: 18_000 }],
  });
  const aCase = await shop.bringBack(order);
  const card = await cardOf(slack, aCase);
  await shop.decide(aCase, 'approve', { amount_minor: 16_000, note: 'No box' });
  const words = await reads(card, 'On its way, not yet confirmed: €160.00 refund');
  expect(words).toContain('Approved by Demo supervisor (supervisor)\nAmount: €160.00 of the €180.00 asked');
  expect(words).toContain('Note: No box');

  await shop.event(aCase, 'paid_out');
  await reads(card, 'Paid: €160.00 refund');
});

test('a click is recorded while no worker runs, on a card from before a restart', async () => {
  const { aCase, card } = await desk.waiting();
  await Promise.all([stack.stopApi(), stack.stopWorker()]);
  await stack.startApi();
  expect((await maria.press(card, 'Approve')).status).toBe(200);
  expect(await statusOf(aCase)).toBe('approved');
  await stack.startWorker();
  await reads(card, 'Paid: €180.00');
  expect(cardsOf(slack, aCase)).toHaveLength(1);
});

test('a click is not acknowledged before it is recorded', async () => {
  const { aCase, card } = await desk.waiting();
  const holder = await stack.db.transaction();
  await holder('cases').where({ id: aCase.id }).forUpdate();
  expect((await maria.press(card, 'Approve')).status).toBe(503);
  await holder.commit();
  await reads(card, 'Paid: €180.00');
});

test('a response URL on another host is never called', async () => {
  const { card } = await desk.waiting();
  const stranger = slackUser(slack, stack, 'UELSEWHERE');
  await stranger.press(card, 'Approve', { fields: { response_url: `${other_slack.url}/respond/UELSEWHERE` } });
  expect(await stranger.whisper()).toContain('not known');
  expect(other_slack.whispers.filter(({ user }) => user === stranger.id)).toEqual([]);

  slack.fail('chat.postEphemeral', 'user_not_in_channel');
  await stranger.press(card, 'Approve', { fields: { response_url: undefined } });
  await reads(await eventually(() => slack.messages.find(({ channel }) => channel === 'DUELSEWHERE')), 'not known');
});

test("Slack's check of the address is answered, and the case's link opens the console", async () => {
  const { body } = await maria.deliver('events_api', { type: 'url_verification', challenge: 'abc' });
  expect(body).toEqual({ challenge: 'abc' });
  const page = await fetch(`${stack.url}/cases/some-case`, { headers: { accept: 'text/html' } });
  expect([page.status, page.headers.get('content-type')]).toEqual([200, expect.stringContaining('text/html')]);
});
