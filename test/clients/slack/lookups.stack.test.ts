import { EventEmitter, once } from 'node:events';
import { expect, test } from 'vitest';
import { requestApproval } from '../../../activities/core/approvals/requests.ts';
import { withCase } from '../../../activities/core/cases/scope.ts';
import { eventually } from '../../support/eventually.ts';
import { settledMinor } from '../../support/shop.ts';
import { buttonsOf, wordsOf } from '../../support/slack-rules.ts';
import { useSlack } from '../../support/slack-server.ts';
import { reads, slackUser } from '../../support/slack-user.ts';
import { useStack } from '../../support/stack.ts';
import { openDesk as openContactCentre } from '../../workflows/conversations/desk.ts';
import { openDesk } from './desk.ts';

const slack = await useSlack();
const socket_slack = await useSlack('socket');
const refreshing_slack = await useSlack('refreshing');
const stack = await useStack({
  env: {
    ...slack.env(),
    ...refreshing_slack.env({ prefix: 'REFRESHED_', socket: true }),
    ...socket_slack.env({ prefix: 'WIRED_', socket: true }),
  },
});

test('the Home tab lists what this person may decide, and they decide it from there', async () => {
  const desk = await openDesk(slack, stack);
  const maria = await desk.hire('maria', { location_ids: ['amsterdam'] });
  const [hers, her_own, elsewhere] = await Promise.all([
    desk.overCap({ line: { name: 'Runner 42' } }),
    desk.overCap({ who: 'maria' }),
    desk.overCap({ location_id: 'utrecht' }),
  ]);
  const home = await maria.home();
  expect([hers, her_own, elsewhere].map(({ reference }) => wordsOf(home).includes(reference))).toEqual([
    true,
    false,
    false,
  ]);

  expect(wordsOf(await maria.open(home, 'Review'))).toMatch(/1 × Runner 42[^]*Above €150.00/);
  expect(Object.keys(await maria.submit())).toEqual(['Decision']);
  expect(await maria.submit({ Decision: 'Reject' })).toEqual({ Note: 'Say why.' });
  await maria.submit({ Decision: 'Approve' });
  expect(settledMinor(await desk.shop.read(hers))).toBe(18_000);
  await eventually(() => wordsOf(slack.homes[maria.id]).includes('Nothing is waiting'));
  expect(wordsOf(await slackUser(slack, stack, 'UNEW').home())).toContain('link your Slack id, UNEW');
});

test('a long queue is cut to fit, and says so', async () => {
  const desk = await openDesk(slack, stack);
  const maria = await desk.hire('maria');
  const aCase = await desk.overCap();
  await withCase(stack.db, aCase.id, async (scope) => {
    const reasons = [{ code: 'long', policy_line: '"<'.repeat(3000) }];
    for (let count = 0; count < 60; count++) await requestApproval(scope, { subject: 'defect', reasons });
    await scope.trx('messages').where({ case_id: aCase.id, status: 'queued' }).update({ status: 'dropped' });
  });
  const home = await maria.home();
  expect(buttonsOf(home)).toHaveLength(30);
  expect(wordsOf(home)).toContain('These 30 have waited longest');
  expect(buttonsOf(await maria.command(''))).toHaveLength(10);
});

test('/makegood finds a case or an order however it is typed, for staff of that tenant only', async () => {
  const desk = await openDesk(slack, stack);
  const [maria, till] = [await desk.hire('maria'), await desk.hire('till', { role: 'associate' })];
  const order = await desk.shop.sell({ id: 'A&B 1', receipt_number: 'R-77', lines: [{ unit_price_minor: 18_000 }] });
  const aCase = await desk.shop.bringBack(order);

  for (const text of [aCase.id, aCase.reference, ` case #${aCase.reference.toLowerCase()} `, 'A&amp;B 1', '`R-77`']) {
    const answer = await till.command(text);
    expect(answer.response_type).toBe('ephemeral');
    expect(wordsOf(answer)).toContain(`Return ${aCase.reference}: waiting for approval`);
    expect(buttonsOf(answer)).toEqual([]);
  }
  const answer = await maria.command('order A&B 1');
  expect(wordsOf(answer)).toContain('Paid €180.00, refunded €0.00, reserved €180.00, refundable €0.00');
  expect(wordsOf(await maria.open(answer, 'Review'))).toContain(aCase.reference);

  const neighbour = await (await openDesk(slack, stack)).hire('maria');
  for (const [person, text] of [
    [await desk.hire('far', { location_ids: ['utrecht'] }), aCase.id],
    [neighbour, aCase.id],
    [neighbour, 'R-77'],
    [maria, "%' or 1=1 --"],
    [maria, 'a\0b'],
    [maria, 'x'.repeat(4000)],
  ]) {
    expect(wordsOf(await person.command(text))).toContain('No case or order was found');
  }
  expect(wordsOf(await slackUser(slack, stack, 'UNEW').command(aCase.id))).toContain('not known to Makegood');
});

test("a hand-off reaches Slack with its whole packet, in which the customer's words stay text", async () => {
  const centre = await openContactCentre(stack);
  const order = await centre.order({ days: 71 });
  const { reference, state } = await centre.chat(order, 'I want to return my kettle <!channel>');
  const { recommendation, facts, policy_citations } = state.handoff;
  const [posted] = await eventually(
    () => slack.messages.filter((message) => wordsOf(message).includes(`${reference} needs a specialist`)),
    ({ length }) => length === 1,
  );
  for (const part of [recommendation, ...facts, ...policy_citations, 'customer: I want to return my kettle <!channel>'])
    expect(wordsOf(posted)).toContain(part);
  expect(posted.text).not.toContain('<!channel>');
});

test('Socket Mode carries clicks, forms, commands and events, and outlasts Slack being down', async () => {
  const desk = await openDesk(socket_slack, stack, { id: 'wired' });
  const maria = await desk.hire('maria', {}, { socket: true });
  await socket_slack.down();
  await stack.stopApi();
  await stack.startApi();
  await eventually(() => stack.logged.some((line) => line.includes('Could not connect to Slack')));
  await socket_slack.up();

  const [first, second] = await Promise.all([desk.waiting(), desk.waiting()]);
  expect(wordsOf(await maria.home())).toContain(first.aCase.reference);
  expect(wordsOf(await maria.command(first.aCase.reference))).toContain('waiting for approval');

  // A tenant with an app of its own takes nothing from the shared one, and the other way round.
  const over_http = slackUser(slack, stack, maria.id);
  await over_http.press(first.card, 'Approve');
  expect(await over_http.whisper()).toContain('no such request');
  await maria.press((await (await openDesk(slack, stack)).waiting()).card, 'Approve');
  expect(await maria.whisper()).toContain('no such request');

  await maria.press(first.card, 'Approve');
  await reads(first.card, 'Paid: €180.00');

  await socket_slack.down();
  await socket_slack.up();
  await maria.open(second.card, 'Change');
  expect(Object.values(await maria.submit({ 'Lower amount': '200' }))).toEqual(['Can only be lowered from €180.00.']);
  await maria.submit({ 'Lower amount': '20' });
  await reads(second.card, 'Paid: €20.00');

  await stack.stopApi();
  await eventually(() => socket_slack.connections().length === 0);
  await stack.startApi();
});

test('Socket Mode keeps a second connection, which takes a click while Slack refreshes the first', async () => {
  const desk = await openDesk(refreshing_slack, stack, { id: 'refreshed' });
  const maria = await desk.hire('maria', {}, { socket: true });
  await stack.stopApi();
  await stack.startApi();
  const { card } = await desk.waiting();
  const [first, second] = await eventually(refreshing_slack.connections, ({ length }) => length === 2);

  const reopening = new EventEmitter();
  refreshing_slack.intercept('apps.connections.open', ({ proceed }) => once(reopening, 'allowed').then(proceed));
  const asked = () => refreshing_slack.calls.filter(({ method }) => method === 'apps.connections.open').length;
  const asked_before = asked();
  first.send(JSON.stringify({ type: 'disconnect', reason: 'refresh_requested' }));
  await eventually(() => asked() > asked_before);
  expect(refreshing_slack.connections().map((socket) => socket === second)).toEqual([true]);

  await maria.press(card, 'Approve');
  await reads(card, 'Paid: €180.00');
  reopening.emit('allowed');
  await eventually(refreshing_slack.connections, ({ length }) => length === 2);
});
