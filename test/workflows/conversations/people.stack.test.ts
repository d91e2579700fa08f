import { describe, expect, test } from 'vitest';
import { withCase } from '../../../activities/core/cases/scope.ts';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { unique } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';
import { daysAgo, settledMinor } from '../../support/shop.ts';
import { useSmtp } from '../../support/smtp-server.ts';
import { useStack } from '../../support/stack.ts';
import { newPhone, useTwilio } from '../../support/twilio-server.ts';
import { lastAnswer, openDesk } from './desk.ts';

const [smtp, twilio] = await Promise.all([useSmtp(), useTwilio()]);
const stack = await useStack({ env: { ...smtp.env, ...twilio.env, PUBLIC_URL: 'https://care.example' } });
stack.public_url = 'https://care.example';
const desk = await openDesk(stack);

const BROKEN = 'The kettle is broken, I want a refund';
const newEmail = () => `${unique('buyer')}@example.com`;
const nth = async (number, read) => (await eventually(read, (found) => found.length >= number))[number - 1];
const codeIn = ({ text }) => /code is (\d{6})/.exec(text)[1];
const otherThan = (code) => (code === '111111' ? '222222' : '111111');

describe.concurrent('verification', () => {
  async function challenged(shop = desk) {
    const email = newEmail();
    const order = await shop.order({ customer: { email } });
    const asked = await shop.chat(null, 'Where is my order?');
    const chat = await shop.say(asked, `It's ${email.toUpperCase()}`);
    return { order, chat, code: codeIn(await nth(1, () => smtp.to(email))) };
  }

  test('the code goes to the contact on file, never to the chat, and then the request goes on', async () => {
    const { order, chat, code } = await challenged();
    expect(chat).toMatchObject({ customer_id: null, order_id: null, state: { verified: false } });
    expect(JSON.stringify(chat)).not.toMatch(new RegExp(`\\b${code}\\b|kettle|${order.id}`, 'i'));
    expect(lastAnswer(await desk.say(chat, otherThan(code)))).toContain('Attempts left: 2');
    expect(lastAnswer(await desk.say(chat, `the code is ${code}`))).toContain(`Your order ${order.id}`);
  });

  test('an unknown address gets the same answer as a known one', async () => {
    const { chat } = await challenged();
    expect(
      lastAnswer(await desk.chat(null, 'Where is my order? nobody@example.com'))
        .split('\n')
        .at(-1),
    ).toBe(lastAnswer(chat));
  });

  test('after three wrong codes even the right one fails', async () => {
    const { order, chat, code } = await challenged();
    for (const _attempt of [1, 2, 3]) await desk.say(chat, otherThan(code));
    await desk.act(chat, 'hand_back');
    const refused = await desk.say(chat, code);
    expect(refused).toMatchObject({ waiting_for: 'specialist', customer_id: null });
    expect(JSON.stringify(refused)).not.toContain(order.id);
  });

  test('a code expires', async () => {
    const { chat, code } = await challenged();
    await stack
      .db('verification_codes')
      .where({ case_id: chat.id })
      .update({ sent_at: new Date(Date.now() - 660_000) });
    expect((await desk.say(chat, code)).state.verified).toBe(false);
  });

  test('by SMS: one conversation from the first message to its rating', async () => {
    const phone = newPhone();
    const order = await desk.order({ customer: { phone } });
    const text = async (words, answers) => {
      await twilio.write(stack, desk, phone, words);
      return nth(answers, () => twilio.to(phone));
    };
    await text(BROKEN, 2);
    const code = codeIn(twilio.to(phone).find((sent) => sent.text.includes('code is')));
    expect((await text(code, 3)).text).toContain('Reply yes or no');
    expect((await text('Yes', 4)).text).toContain('You have received $89.50');
    await text('thanks', 5);
    await text('5', 6);
    const { items } = await desk.get(`/v1/cases?customer_id=${order.customer_id}`);
    expect(items).toMatchObject([{ kind: 'return' }, { kind: 'conversation', state: { rating: 5 } }]);
  });
});

describe.concurrent('specialists', () => {
  test('one claims, replies, makes an exception within their limit, and closes', async () => {
    await desk.hire('sam', { role: 'specialist', limit_minor: 6000 });
    const order = await desk.order({ days: 71, lines: [{ sku: 'MUG', name: 'Mug', qty: 2, unit_price_minor: 5000 }] });
    const chat = await desk.chat(order, 'I want to return both mugs');
    expect((await desk.tryAct(chat, 'claim', {}, 'integration')).status).toBe(403);
    await desk.act(chat, 'claim', {}, 'sam');
    expect((await desk.tryAct(chat, 'reply', { text: 'Mine' })).body.detail).toContain('sam has claimed');
    expect(lastAnswer(await desk.act(chat, 'reply', { text: 'Let me look.' }, 'sam'))).toBe(
      'A person from our team is answering you now.\nLet me look.',
    );
    const quiet = await desk.say(chat, 'Where is my order?');
    expect([lastAnswer(quiet), quiet.state.handoff.transcript.at(-1).text]).toEqual([
      expect.stringMatching(/Let me look\.$/),
      'Where is my order?',
    ]);

    const exception = (qty, order_id = order.id) =>
      desk.tryAct(chat, 'exception', { order_id, items: [{ sku: 'MUG', qty }] }, 'sam');
    expect((await exception(2)).status).toBe(403);
    expect((await exception(1, (await desk.order()).id)).status).toBe(422);
    expect(settledMinor((await exception(1)).body)).toBe(5000);
    expect((await exception(1)).body.detail).toContain('$100.00 is above your limit of $60.00');

    const closed = await desk.act(chat, 'close', {}, 'sam');
    expect(closed).toMatchObject({ status: 'closed', outcome: 'resolved_by_specialist' });
    expect((await desk.say(closed, '3')).state.rating).toBe(3);
    expect((await verifyLedger(stack.db, desk.id)).findings).toEqual([]);
  });

  test('waived parcels count towards the limit, and whoever opened the conversation waives none', async () => {
    await desk.hire('kim', { role: 'specialist', limit_minor: 6000 });
    const order = await desk.order({ lines: [{ sku: 'MUG', name: 'Mug', qty: 3, unit_price_minor: 5000 }] });
    async function waive(opener) {
      const opening = {
        conversation_id: unique('chat'),
        customer_id: order.customer_id,
        text: 'I want to return one mug',
      };
      const chat = await desk.say(await desk.call(opener, 'POST', '/v1/conversations?wait=45', opening), 'yes');
      const decision = { write_id: chat.state.writes[0].id, decision: 'go_ahead' };
      return (await desk.tryAct(chat, 'decide_return', decision, 'kim')).body;
    }
    expect((await waive('kim')).detail).toContain('that they opened');
    expect(settledMinor(await waive('integration'))).toBe(5000);
    expect((await waive('integration')).detail).toContain('$100.00 is above your limit of $60.00');
  });

  test('an exception on an order that was refunded elsewhere is held for a supervisor', async () => {
    const order = await desk.order({ days: 71, lines: [{ sku: 'MUG', name: 'Mug', qty: 2, unit_price_minor: 2000 }] });
    await desk.refundElsewhere(order, 2000);
    const chat = await desk.chat(order, 'I want to talk to a person');
    const excepted = await desk.act(chat, 'exception', { order_id: order.id, items: [{ sku: 'MUG', qty: 1 }] });
    expect([excepted.attention, settledMinor(excepted)]).toEqual([['payment_held'], 0]);
  });

  test('a hand-off that nobody takes is chased, though a parcel is awaited too', async () => {
    const slow = await openDesk(stack, { policy: { overdue: { after: '1s' } } });
    const returning = await slow.say(await slow.chat(await slow.order(), 'I want to return the kettle'), 'yes');
    expect(returning.waiting_for).toBe('delivery');
    const handed_off = await slow.say(returning, 'I want to talk to a person');
    const chased = await slow.until(handed_off, ({ attention }) => attention.includes('overdue'));
    expect(chased.waiting_for).toBe('specialist');
  });

  test('asking for a person releases the proposal, and a hand-back resumes the agent', async () => {
    const chat = await desk.say(await desk.chat(await desk.order(), BROKEN), 'Let me talk to a human');
    expect(chat).toMatchObject({
      remedies: [{ status: 'released' }],
      state: { handoff: { reason: 'asked_for_person' } },
    });
    expect((await desk.act(chat, 'hand_back')).waiting_for).toBe('customer');
    expect(lastAnswer(await desk.say(chat, 'Where is my order?'))).toContain('was delivered');
  });

  test('a co-pilot only drafts, and a yes counts only once a person has sent the question', async () => {
    const drafted = await desk.chat(await desk.order(), BROKEN, { mode: 'copilot' });
    expect([drafted.waiting_for, lastAnswer(drafted)]).toEqual(['specialist', undefined]);
    expect(settledMinor(await desk.say(drafted, 'yes'))).toBe(0);
    expect((await desk.tryAct(drafted, 'reply', { draft_id: drafted.state.draft.id })).status).toBe(409);

    const sent = await desk.act(drafted, 'reply', { text: 'Sorry about that!' });
    expect(lastAnswer(sent)).toMatch(/^Sorry about that!\nPlease confirm:.*\$89\.50/s);
    const paid = await desk.say(sent, 'yes');
    expect([settledMinor(paid), lastAnswer(paid)]).toEqual([8950, lastAnswer(sent)]);
    expect(lastAnswer(await desk.act(paid, 'reply'))).toContain('You have received');
  });
});

test('a customer who takes leave again instead of rating is not kept, and may still rate', async () => {
  const shop = await openDesk(stack);
  const asked = await shop.say(await shop.chat(await shop.order(), 'Where is my order?'), 'Thanks, bye');
  expect(asked).toMatchObject({ waiting_for: 'customer', state: { reply: { asks_rating: true } } });
  const ended = await shop.say(asked, 'Thanks, that is all');
  expect(ended).toMatchObject({ status: 'closed', outcome: 'resolved', state: { handoff: null, rating: null } });
  expect((await shop.say(ended, '4')).state.rating).toBe(4);
});

describe.concurrent('time', () => {
  test('an idle conversation closes, and releases what was never confirmed', async () => {
    const shop = await openDesk(stack, { policy: { conversations: { idle_after: '2s' } } });
    const closed = await shop.until(await shop.chat(await shop.order(), BROKEN), ({ status }) => status === 'closed');
    expect(closed).toMatchObject({ outcome: 'abandoned', remedies: [{ status: 'released' }] });
    expect(await shop.say(closed, 'yes')).toMatchObject({ status: 'closed', remedies: [{ status: 'released' }] });
  });

  test('a confirmed refund outlasts the conversation, and its news goes to the contact on file', async () => {
    const policy = { conversations: { parcel_overdue_after: '1s' }, overdue: { repeat_every: '1s' } };
    const [shop, email] = [await openDesk(stack, { policy }), newEmail()];
    const chat = await shop.chat(await shop.order({ customer: { email } }), 'I want to return my kettle');
    await shop.say(chat, 'yes');
    // A short idle time could run out before the yes, so the silence is backdated.
    await withCase(stack.db, chat.id, async ({ trx }) => {
      const silent_since = { last_activity_at: daysAgo(1) };
      await trx('messages')
        .where({ case_id: chat.id, direction: 'in' })
        .update({ created_at: daysAgo(1) });
      await trx('conversations')
        .where({ case_id: chat.id })
        .update({ memory: trx.raw('memory || ?', [silent_since]) });
    });
    await shop.until(chat, ({ attention }) => attention.includes('overdue'));
    await shop.event(chat, 'resume');
    const { memory } = await eventually(
      () => stack.db('conversations').where({ case_id: chat.id }).first(),
      (row) => row.memory.over,
    );
    expect([memory.over, (await shop.read(chat)).waiting_for]).toEqual([true, 'delivery']);

    await shop.event(chat, 'arrived');
    expect((await nth(2, () => smtp.to(email))).text).toContain('You have received $89.50');
    expect((await shop.until(chat, ({ status }) => status === 'closed')).outcome).toBe('resolved');
  });
});

test('an edit to the policy reaches the next conversation, and not one under way', async () => {
  const shop = await openDesk(stack);
  const question = 'What is your return policy?';
  const earlier = await shop.chat(null, question);
  await shop.patchPolicy({ returns: { window_days: 90 } });
  const cited = ({ state: { reply } }) => [reply.text, ...reply.citations].join();
  expect(cited(await shop.chat(null, question))).toMatch(/within 90 days.*version 2/s);
  expect(cited(await shop.say(earlier, question))).toMatch(/within 30 days.*version 1/s);

  await shop.patchPolicy({ returns_policy: '' });
  const lost = await shop.chat(await shop.order(), BROKEN);
  expect(lost).toMatchObject({ remedies: [], state: { handoff: { reason: 'policy_unavailable' } } });
});

test('the report counts who was served alone, who came back, the waits and the ratings', async () => {
  const shop = await openDesk(stack);
  expect(await shop.get('/v1/reports/support')).toMatchObject({ conversations: 0, self_served_share: null });
  const [returning, content] = [await shop.order(), await shop.order()];
  for (const [order, rating] of [
    [returning, '2'],
    [content, '5'],
  ]) {
    await shop.say(await shop.say(await shop.chat(order, 'Where is my order?'), 'Thanks, bye'), rating);
  }
  const second = await shop.act(await shop.chat(returning, 'I want to speak to a person'), 'close');
  await shop.chat(null, 'Hello');

  const report = await shop.get('/v1/reports/support');
  expect(report).toMatchObject({ conversations: 4, ended: 3, handed_off: 1, ratings: 2, mean_rating: 3.5 });
  expect(report).toMatchObject({ self_served_share: 0.6667, first_contact_resolution: 0.6667 });
  expect(Math.abs(report.mean_specialist_wait_seconds - second.state.specialist_wait_seconds)).toBeLessThan(0.051);
  expect(report.mean_handle_seconds).toBeGreaterThan(0);
  expect((await shop.get('/v1/reports/support?to=2020-01-01')).conversations).toBe(0);

  await shop.chat(null, 'I want to speak to a person');
  expect((await shop.get('/v1/reports/support')).self_served_share).toBe(0.5);
});

test('a lost parcel is sent again only if the order has no other', async () => {
  const parcel = (status) => ({ carrier: 'DHL', tracking_number: unique('T'), status });
  const ask = async (...shipments) =>
    desk.chat(
      await desk.order({ status: 'shipped', shipments }),
      'My kettle parcel is lost, please send a replacement',
    );
  await desk.stock('KET-1', { name: 'Electric kettle', price_minor: 8950 }, 5);
  expect((await ask(parcel('lost'))).state.writes).toMatchObject([{ tool: 'reship_order' }]);
  expect(await ask(parcel('lost'), parcel('delivered'))).toMatchObject({ waiting_for: 'specialist', remedies: [] });
});
