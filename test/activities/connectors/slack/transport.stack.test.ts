import sharp from 'sharp';
import { beforeEach, expect, test } from 'vitest';
import { webClient } from '../../../../activities/connectors/slack/api.ts';
import { announceApproval } from '../../../../activities/core/outbox/approval-cards.ts';
import { tellStaff } from '../../../../activities/core/outbox/queue.ts';
import { hashOf } from '../../../../activities/files/hashes.ts';
import { rewriteCard } from '../../../../activities/services/slack/keep-card.ts';
import { relayMessages } from '../../../../clients/background/relay.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { openDesk } from '../../../clients/slack/desk.ts';
import { eventually } from '../../../support/eventually.ts';
import { settledMinor } from '../../../support/shop.ts';
import { buttonsOf, textsOf, wordsOf } from '../../../support/slack-rules.ts';
import { useSlack } from '../../../support/slack-server.ts';
import { cardOf, cardsOf, reads } from '../../../support/slack-user.ts';
import { useStack } from '../../../support/stack.ts';
import { useTelegram } from '../../../support/telegram-server.ts';

const slack = await useSlack();
const telegram = await useTelegram();
const stack = await useStack({ env: { ...slack.env(), ...telegram.env, SLACK_TIMEOUT: '1500ms' } });
const desk = await openDesk(slack, stack);
const { shop } = desk;
const maria = await desk.hire('maria');

const photo = (background) =>
  sharp({ create: { width: 800, height: 600, channels: 3, background } })
    .jpeg()
    .toBuffer()
    .then((bytes) => shop.upload(bytes));

const staffMessages = (aCase) =>
  stack.db('messages').where({ case_id: aCase.id, audience: 'staff' }).orderBy('position');
const outboxDrains = (aCase) =>
  eventually(
    () => staffMessages(aCase),
    (messages) => messages.every(({ status }) => status !== 'queued'),
  );
const threadOf = ({ ts }) => slack.messages.filter(({ thread_ts }) => thread_ts === ts);
const directTo = (person) => slack.messages.filter(({ channel }) => channel === `D${person.id}`);

// Or a message left over from the last test would meet the fault that this one sets up.
beforeEach(() =>
  eventually(async () => {
    const running = await stack.db('cases').whereRaw("status = 'running' or handled_seq < last_seq").first('id');
    return !running && !(await stack.db('messages').where({ status: 'queued' }).first('id'));
  }).then(() => {}),
);

/** Holds the next call of a method on its way to Slack, until `release`. */
function hold(method) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const reached = new Promise((resolve) =>
    slack.intercept(method, ({ proceed }) => {
      resolve();
      return released.then(proceed);
    }),
  );
  return { reached, release };
}

test("a card goes to the location's channel for its role, else to the default one", async () => {
  await shop.put('/v1/locations/utrecht', { staff_channels: { supervisor: { slack: 'CUTRECHT' } } });
  await shop.put('/v1/locations/rotterdam', { staff_channels: { floor: { slack: 'CFLOOR' } } });
  const channelAt = async (location_id) => (await desk.waiting({ location_id })).card.channel;
  expect(await channelAt('utrecht')).toBe('CUTRECHT');
  expect(await channelAt('rotterdam')).toBe('CDEFAULT');
  slack.closed_channels.CUTRECHT = 'not_in_channel';
  expect(await channelAt('utrecht')).toBe('CDEFAULT');
});

test('outside the demo, a channel serves one tenant', async () => {
  const [first, second] = [
    await openDesk(slack, stack, { demo: false }),
    await openDesk(slack, stack, { demo: false }),
  ];
  await first.waiting();
  const refused = await second.overCap();
  expect((await outboxDrains(refused))[0].status).toBe('failed');
  expect(slack.messages.filter(({ text }) => text.includes(refused.reference))).toEqual([]);

  await second.shop.put('/v1/locations/amsterdam', { staff_channels: { supervisor: { slack: 'CSECOND' } } });
  expect((await second.waiting()).card.channel).toBe('CSECOND');
});

test('after a 429 the card is posted once, no sooner than Slack asked', async () => {
  slack.rateLimit('chat.postMessage', 1);
  const { aCase } = await desk.waiting();
  const [refused, taken, ...more] = slack.calls.filter(({ args }) => args.text?.includes(aCase.reference));
  expect(taken.at - refused.at).toBeGreaterThanOrEqual(1000);
  expect(more).toEqual([]);
});

test('while Slack is down cases go on and are decided by API, and true cards arrive later', async () => {
  await slack.down();
  const [waits, decided] = await Promise.all([desk.overCap(), desk.overCap()]);
  expect(waits.waiting_for).toBe('approval');
  expect(await shop.decide(decided)).toMatchObject({ status: 'closed', outcome: 'refunded' });
  await slack.up();

  expect(buttonsOf(await cardOf(slack, waits))).toHaveLength(3);
  await reads(await cardOf(slack, decided), 'Paid: €180.00');
  await outboxDrains(decided);
  expect(cardsOf(slack, decided).map(buttonsOf)).toEqual([[]]);
});

test('when another channel has had to ask, the card still follows, and its rewrite never goes elsewhere', async () => {
  await shop.put('/v1/locations/webshop', { staff_channels: { supervisor: { telegram: '-100' } } });
  slack.fail('chat.postMessage', 'service_unavailable', 3);
  const aCase = await desk.overCap({ location_id: 'webshop' });
  await eventually(async () => (await staffMessages(aCase)).length === 2);
  slack.fail('chat.postMessage', 'service_unavailable', 3);
  await relayMessages(stack.services, '1ms');

  expect(buttonsOf(await cardOf(slack, aCase))).toHaveLength(3);
  expect(telegram.to('-100').map(({ text }) => text)).toEqual([expect.stringContaining('needs a decision')]);
});

test('a rewrite that a crash cut short is made again', async () => {
  const { aCase, card } = await desk.waiting();
  await desk.within(aCase, async (scope) => {
    const [{ id }] = aCase.approvals;
    await scope.trx('approvals').where({ id }).update({ escalated: true });
    await announceApproval(scope, id);
    const update = await scope.trx('messages').where({ approval_id: id, template: 'approval_updated' }).first();
    const route = { channel: 'slack', transport: 'slack', address_key: hashOf('CDEFAULT') };
    await scope.trx('message_attempts').insert({ message_id: update.id, number: 1, status: 'sending', ...route });
  });
  await outboxDrains(aCase);
  expect(wordsOf(card)).toContain('Escalated');
});

test('a decision that overtakes the post leaves one true card', async () => {
  const post = hold('chat.postMessage');
  const aCase = await desk.overCap();
  await post.reached;
  await shop.decide(aCase);
  post.release();
  await outboxDrains(aCase);
  expect(cardsOf(slack, aCase).map(wordsOf)).toEqual([expect.stringContaining('Paid: €180.00')]);
});

test('an older rewrite that lands last is put right', async () => {
  const { aCase, card } = await desk.waiting();
  const stale = hold('chat.update');
  const { settingsOf, links } = stack.services.connectors.slack;
  const client = webClient({ ...settingsOf(shop.id), timeout_ms: 30_000 });
  const rewriting = rewriteCard({ db: stack.db, client }, links, aCase.approvals[0].id);
  await stale.reached;
  await shop.decide(aCase);
  await reads(card, 'Paid: €180.00');
  await outboxDrains(aCase);
  stale.release();
  await rewriting;
  expect(wordsOf(card)).toContain('Paid: €180.00');
});

test('a post whose answer is lost gets one more try, and the stray card is kept true once clicked', async () => {
  slack.intercept('chat.postMessage', ({ proceed }) => void proceed(), Infinity);
  const aCase = await desk.overCap();
  expect(await outboxDrains(aCase)).toMatchObject([{ status: 'unknown' }]);
  const [stray, ...others] = cardsOf(slack, aCase);
  expect(others).toHaveLength(1);

  await maria.press(stray, 'Approve');
  await reads(stray, 'Paid: €180.00');
  await maria.press(others[0], 'Approve');
  await reads(others[0], 'Paid: €180.00');
  expect(settledMinor(await shop.read(aCase))).toBe(18_000);
});

test('a card that someone deleted is posted again with the next news', async () => {
  const { aCase, card } = await desk.waiting();
  await outboxDrains(aCase);
  slack.messages.splice(slack.messages.indexOf(card), 1);
  await shop.decide(aCase);
  expect(await reads(await cardOf(slack, aCase), 'Paid: €180.00')).toContain('Approved by');
});

test('a reminder goes to the thread, and an escalation to the deputy too, who decides from it', async () => {
  const slow = await openDesk(slack, stack, { policy: { approvals: { remind_after: '500ms', escalate_after: '1s' } } });
  const deputy = await slow.hire('deputy', { location_ids: ['utrecht'] });
  await slow.hire('away', { deputy_id: 'deputy' });
  slack.intercept(
    'chat.postMessage',
    ({ args, proceed, response }) =>
      args.channel === deputy.id && slack.calls.filter((call) => call.args.channel === deputy.id).length === 1
        ? void response.writeHead(429, { 'retry-after': 1 }).end()
        : proceed(),
    Infinity,
  );
  const { aCase, card } = await slow.waiting();

  const call = await eventually(() => directTo(deputy)[0]);
  expect(
    threadOf(card)
      .map(wordsOf)
      .toSorted((a, b) => a.localeCompare(b)),
  ).toEqual([
    expect.stringMatching(/^Case \w+ has waited/),
    expect.stringMatching(new RegExp(`^Escalated[^]*<@${deputy.id}>`)),
  ]);
  expect(wordsOf(card)).toContain('Escalated');
  await deputy.open(call, 'Review');
  await deputy.submit({ Decision: 'Approve' });
  await reads(card, 'Approved by deputy');
  expect(cardsOf(slack, aCase)).toHaveLength(1);
});

test('with no deputy, an escalation goes to the admins', async () => {
  const slow = await openDesk(slack, stack, { policy: { approvals: { escalate_after: '200ms' } } });
  const boss = await slow.hire('boss', { role: 'admin' });
  const { aCase } = await slow.waiting();
  expect(wordsOf(await eventually(() => directTo(boss)[0]))).toMatch(/^Escalated[^]*€180.00 refund/);
  await outboxDrains(aCase);
  expect(cardsOf(slack, aCase)).toHaveLength(1);
});

test('photos go to the thread, and onto the card once Slack has scanned them', async () => {
  slack.scanning = true;
  const { card } = await desk.waiting({ photo_file_ids: [await photo('red'), await photo('blue')] });
  await reads(card, "2 photos, in the card's thread");
  slack.scanning = false;

  const images = () => card.blocks.filter(({ type }) => type === 'image').map(({ slack_file }) => slack_file.id);
  await eventually(images, (ids) => ids.length > 0);
  const files = slack.files.filter(({ thread_ts }) => thread_ts === card.ts);
  expect(files.map(({ id }) => id)).toEqual(images());
  expect(await sharp(files[0].bytes).metadata()).toMatchObject({ format: 'jpeg', width: 800 });
});

test('photos that come later join the thread, and the card counts them', async () => {
  const { aCase, card } = await desk.waiting({ photo_file_ids: [await photo('red')] });
  await outboxDrains(aCase);
  await shop.event(aCase, 'photos', { photo_file_ids: [await photo('blue')] });
  await outboxDrains(aCase);
  expect(wordsOf(card)).toContain("2 photos, in the card's thread");
  expect(threadOf(card).map(wordsOf)).toEqual([expect.stringContaining('has new photos')]);
  expect(slack.files.filter(({ thread_ts }) => thread_ts === card.ts)).toHaveLength(2);
});

test('photos that cannot be uploaded stop neither the card nor the decision', async () => {
  slack.fail('files.getUploadURLExternal', 'missing_scope');
  const { aCase, card } = await desk.waiting({ photo_file_ids: [await photo('green')] });
  expect(await outboxDrains(aCase)).toMatchObject([{ status: 'sent', transport: 'slack' }]);
  expect(wordsOf(card)).toContain('1 photo, kept with the case');
  await maria.press(card, 'Approve');
  await reads(card, 'Paid: €180.00');
});

test('any other staff message is plain text with its files and links, and reaches the people it names', async () => {
  const { aCase } = await desk.waiting();
  const file_ids = [await photo('white')];
  const news = phrase('attention_overdue', { waiting_for: '<!channel> *now*' });
  const send = () =>
    desk.within(aCase, (scope) => tellStaff(scope, news, { role: 'floor', staff_ids: ['maria'], file_ids }));
  const notices = () => slack.messages.filter(({ text, channel }) => text.includes('*now*') && channel === 'CDEFAULT');

  await send();
  await outboxDrains(aCase);
  const [notice] = notices();
  expect(notice).toMatchObject({ mrkdwn: 'false', unfurl_links: 'false' });
  expect(textsOf(notice.blocks)).toMatchObject([
    { type: 'plain_text', text: expect.stringContaining('&lt;!channel&gt; *now*') },
    { type: 'mrkdwn', text: expect.stringContaining(`/cases/${aCase.id}|Open the case>`) },
  ]);
  expect(slack.files.filter(({ thread_ts }) => thread_ts === notice.ts)).toHaveLength(1);
  expect(directTo(maria).map(wordsOf)).toEqual([wordsOf(notice)]);

  slack.fail('files.getUploadURLExternal', 'missing_scope');
  await send();
  await outboxDrains(aCase);
  expect(threadOf(notices()[1]).map(wordsOf)).toEqual([expect.stringContaining('could not be put in Slack')]);
});
