import { expect, test } from 'vitest';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { historyText } from '../../support/history-text.ts';
import { settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { lastAnswer, openDesk, toolCalls, toStaff } from './desk.ts';

const stack = await useStack();
const desk = await openDesk(stack);

test('where is my order: an ETA, and no write', async () => {
  const shipments = [{ carrier: 'UPS', tracking_number: '1Z999', status: 'in_transit', eta: '2031-03-04' }];
  const order = await desk.order({ status: 'shipped', shipments });
  const chat = await desk.chat(order, 'Hi, wher is my ordr?');

  expect(chat).toMatchObject({ status: 'waiting', waiting_for: 'customer', order_id: order.id, remedies: [] });
  expect(chat.state).toMatchObject({ intent: 'order_status', writes: [] });
  expect(lastAnswer(chat)).toMatch(/1Z999.*March 4/s);
  expect(chat.timeline.map(({ type }) => type).slice(1, 3)).toEqual(['message.routed', 'tool.called']);
  expect(chat.model_calls.map(({ tier }) => tier)).toEqual(['economy', 'top', 'top', 'top']);
});

test('a defective item: policy first, the refund staged, and paid with a label only after the yes', async () => {
  const order = await desk.order();
  const staged = await desk.chat(order, 'My kettle arrived broken. I want a refund.');

  expect(toolCalls(staged)).toEqual([
    'get_order: ok',
    'search_policy: ok',
    'prepare_refund: ok',
    'create_return_label: ok',
  ]);
  expect(staged.remedies).toMatchObject([{ status: 'reserved', amount_minor: 8950 }]);
  expect(staged.state.labels).toEqual([]);
  expect(lastAnswer(staged)).toContain('Our returns policy: Defective items');
  expect(staged.state.reply.citations).toContain('returns_policy.md, "Defective items", version 1');
  expect(lastAnswer(staged)).toContain(`Refund $89.50 to your card for 1 × Electric kettle of order ${order.id}`);

  const paid = await desk.say(staged, 'Yes please');
  expect(paid.remedies).toMatchObject([{ status: 'settled', amount_minor: 8950 }]);
  expect(lastAnswer(paid)).toContain('You have received $89.50 to your card');
  expect(paid.state.labels).toMatchObject([{ paid_by: 'shop', sandbox: true, items: [{ sku: 'KET-1', qty: 1 }] }]);
  const [{ file_id, drop_off_by }] = paid.state.labels;
  expect(Math.abs((Date.parse(drop_off_by) - Date.now()) / 86_400_000 - 6.5)).toBeLessThan(1);
  expect(paid.state.reply.file_ids).toEqual([file_id, expect.stringMatching(/-slip$/)]);
  expect((await desk.get(`/v1/files/${file_id}`)).subarray(0, 5).toString()).toBe('%PDF-');

  expect(settledMinor(await desk.say(paid, 'yes'))).toBe(8950);
  expect(await verifyLedger(stack.db, desk.id)).toEqual({ payments: 1, findings: [] });

  const payloads = historyText(await stack.history(paid.id));
  expect(payloads).toContain('needs_routing');
  expect(payloads).not.toMatch(/kettle|broken|Old Road|example\.com/i);
});

test.each(['I want to return the kettle', 'The kettle is defective, refund it please'])(
  'a 71-day-old return is handed off, and nothing is issued: %s',
  async (text) => {
    const chat = await desk.chat(await desk.order({ days: 71 }), text);

    expect(chat).toMatchObject({ waiting_for: 'specialist', remedies: [], state: { labels: [], writes: [] } });
    expect(chat.state.handoff.reason).toBe('outside_policy');
    expect(chat.state.handoff.facts.join()).toMatch(/30 days; this is day 7[012]/);
    expect(lastAnswer(chat)).toContain('Our returns policy: ');
    expect((await desk.say(chat, 'yes')).remedies).toEqual([]);
  },
);

test('a stock check needs no verification', async () => {
  await desk.stock('LAMP-2', { name: 'Brass desk lamp', price_minor: 4000 }, 3, 0);
  await desk.stock('MAT-1', { name: 'Desk mat', price_minor: 900 }, 7, 2);
  const chat = await desk.chat(null, 'Do you have the brass desk lmap in stock?');

  expect(chat.state.intent).toBe('stock_check');
  expect(lastAnswer(chat)).toContain('Brass desk lamp: 3 available online, 0 in store.');
});

test('an angry follow-up gets an apology first, and the specialist a full packet', async () => {
  const order = await desk.order({ status: 'placed' });
  const first = await desk.chat(order, 'Where is my order?');
  expect(lastAnswer(first)).toContain('still processing');
  const complaint = 'This is ridiculous! Third time I am asking and STILL nothing!!';
  const chat = await desk.say(first, complaint);

  expect(lastAnswer(chat)).toMatch(/^I am sorry.*\n.*still processing/);
  expect(chat.waiting_for).toBe('specialist');
  const { packet } = (await desk.get('/v1/handoffs')).items.find((item) => item.case.id === chat.id);
  expect(packet.reason).toBe('angry');
  expect(packet.transcript.map(({ text }) => text)).toEqual(chat.messages.map(({ text }) => text));
  expect(packet.facts.join()).toContain(`Order ${order.id} is placed`);
  expect(packet.policy_citations[0]).toContain('returns_policy.md');
  expect(packet.recommendation).toContain('Apologise');
  expect(toStaff(chat).join()).toMatch(/To specialist.*Recommendation.*Third time/s);
});
