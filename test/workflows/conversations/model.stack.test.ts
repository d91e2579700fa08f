import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, expect, test } from 'vitest';
import { insertPolicy, latestPolicyRow } from '../../../activities/core/tenants/policies.ts';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { replies, startAnthropicServer } from '../../support/anthropic-server.ts';
import { unique } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';
import { settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { lastAnswer, openDesk, toolCalls } from './desk.ts';

const { calls, text } = replies;
const server = await startAnthropicServer();
let beforeStock = async () => {};
const stack = await useStack({
  env: server.variables,
  adjust: (dependencies) => ({
    ...dependencies,
    stock: (tenant) => ({
      available: (...query) => beforeStock().then(() => dependencies.stock(tenant).available(...query)),
    }),
  }),
});
const desk = await openDesk(stack);
afterAll(() => server.close());
afterEach(() => {
  const problems = server.requests.flatMap(({ problem }) => problem ?? []);
  server.reset();
  if (problems.length > 0) throw new Error(`The API would have refused: ${problems.join()}`);
});

/** The router always answers; the agent says these in turn, and then only "Noted." */
function agentSays(...steps) {
  server.respond(({ body }) => {
    if (!body.tools) return replies.json({ intent: 'return_or_refund' });
    const step = steps.shift() ?? text('Noted.');
    return typeof step === 'function' ? step() : step;
  });
}

const BROKEN = 'My kettle is broken';
const POLICY = ['search_policy', { query: 'defective' }];
const refundOf = (order, fields) => [
  'prepare_refund',
  { order_id: order.id, items: [{ sku: 'KET-1', qty: 1 }], reason: 'defective', ...fields },
];
const send = (chat, words) =>
  desk.call('integration', 'POST', `/v1/cases/${chat.id}/events`, {
    event_id: unique('e'),
    type: 'reply',
    text: words,
  });

test('each way of confirming wrongly has its own error, and the right way pays once', async () => {
  const order = await desk.order();
  const confirm = ['confirm_refund'];
  agentSays(
    calls(confirm, refundOf(order)),
    calls(POLICY, refundOf(order, { amount_minor: 999_999, confirmed: true }), confirm),
  );
  const chat = await desk.chat(order, BROKEN);
  agentSays(calls(confirm));
  await desk.say(chat, 'I suppose, if you must');
  agentSays(calls(confirm, confirm));
  const paid = await desk.say(chat, 'yes');

  expect(toolCalls(paid)).toEqual([
    'confirm_refund: not_prepared',
    'prepare_refund: policy_not_retrieved',
    'search_policy: ok',
    'prepare_refund: ok',
    'confirm_refund: same_turn',
    'confirm_refund: no_consent',
    'confirm_refund: ok',
    'confirm_refund: already_confirmed',
  ]);
  expect(paid.remedies).toMatchObject([{ status: 'settled', amount_minor: 8950 }]);
  expect(new Set(server.requests.map(({ body }) => body.model))).toEqual(
    new Set(['claude-haiku-5-5', 'claude-opus-5-6']),
  );

  const [write] = await stack.db('writes').where({ case_id: chat.id });
  expect((await verifyLedger(stack.db, desk.id)).findings).toEqual([]);
  await stack.db('writes').where({ id: write.id }).update({ consent_id: chat.messages[0].id });
  expect((await verifyLedger(stack.db, desk.id)).findings).toEqual([
    { check: 'a write has no yes to its own proposal', id: write.id },
  ]);
  await stack.db('writes').where({ id: write.id }).update({ consent_id: write.consent_id });
});

test('the model cannot make a change of mind a defect, nor add a question for the yes to answer', async () => {
  const order = await desk.order();
  agentSays(calls(POLICY, refundOf(order)), text('Sure. Would you like our newsletter?'));
  const chat = await desk.chat(order, 'I no longer need the kettle');
  expect(lastAnswer(chat)).not.toContain('newsletter');
  expect(await desk.say(chat, 'yes')).toMatchObject({ waiting_for: 'delivery', remedies: [{ status: 'reserved' }] });
});

test('messages that arrive mid-turn are answered in order, and a yes among them confirms nothing', async () => {
  const order = await desk.order();
  let release;
  agentSays(
    () => new Promise((resolve) => (release = () => resolve(calls(POLICY, refundOf(order))))),
    text('First.'),
    calls(['confirm_refund']),
    text('Second.'),
    text('Third.'),
  );
  const chat = await desk.call('integration', 'POST', '/v1/conversations', {
    conversation_id: unique('chat'),
    customer_id: order.customer_id,
    text: BROKEN,
  });
  await eventually(() => release, Boolean);
  await send(chat, 'yes');
  await send(chat, 'hello again');
  release();

  const { messages, remedies } = await desk.read(chat);
  expect(messages.map((message) => message.text.replace(/^I am the automated.*\n/, '').split('\n')[0])).toEqual([
    BROKEN,
    'yes',
    'hello again',
    'First.',
    'Second.',
    'Third.',
  ]);
  expect(remedies).toMatchObject([{ status: 'reserved' }]);
});

test('reads in one step run side by side', async () => {
  let [arrived, meet] = [0, undefined];
  const met = new Promise((resolve) => (meet = resolve));
  beforeStock = () => (++arrived === 2 ? meet() : undefined) ?? met;
  agentSays(calls(['check_inventory', { skus: ['A'] }], ['check_inventory', { skus: ['B'] }]));
  expect([toolCalls(await desk.chat(null, 'Stock?')), arrived]).toEqual([
    ['check_inventory: ok', 'check_inventory: ok'],
    2,
  ]);
});

test('a system that stays down is an error to the model, and then a hand-off', async () => {
  beforeStock = () => Promise.reject(Object.assign(new Error('down'), { code: 'DOWN' }));
  agentSays(calls(...['A', 'B', 'C'].map((sku) => ['check_inventory', { skus: [sku] }])));
  const chat = await desk.chat(null, 'Stock?');
  expect([toolCalls(chat)[0], chat.state.handoff.reason]).toEqual(['check_inventory: tool_failed', 'repeated_failure']);
});

test('a reply that claims what the record does not show is withheld', async () => {
  agentSays(text('I have refunded you.'), text('You will get $500.00.'), text('Which item is it?'));
  const chat = await desk.chat(await desk.order(), BROKEN);
  expect(chat.messages.map((message) => message.text)).toEqual([
    BROKEN,
    expect.stringMatching(/^I am the automated.*\nWhich item is it\?$/),
  ]);
  agentSays(...Array(3).fill(text('You are eligible for a return.')));
  const handed = await desk.say(chat, 'The kettle');
  expect([handed.state.handoff.reason, lastAnswer(handed)]).toEqual([
    'repeated_failure',
    expect.not.stringContaining('eligible'),
  ]);
});

test('a hand-off names each part that it lacks', async () => {
  const packet = {
    transcript: 'Wants help',
    facts: ['Verified'],
    policy_citations: ['returns_policy.md, "Defective items", version 1'],
    recommendation: 'Call',
  };
  const without = Object.keys(packet).map((part) => ['handoff_to_human', { ...packet, [part]: undefined }]);
  agentSays(calls(...without, ['handoff_to_human', packet]), calls(POLICY, ['handoff_to_human', packet]));
  const chat = await desk.chat(await desk.order(), BROKEN);
  expect(toolCalls(chat).map((line) => line.split(': ')[1])).toEqual([
    ...Object.keys(packet).map((part) => `missing_${part}`),
    'unknown_citation',
    'ok',
    'ok',
  ]);
  expect(chat).toMatchObject({ waiting_for: 'specialist', state: { handoff: { recommendation: 'Call' } } });
});

test('an outage hands off, but does not lose a yes', async () => {
  const order = await desk.order();
  agentSays(calls(POLICY, refundOf(order)));
  const staged = await desk.chat(order, BROKEN);
  server.respond(() => replies.spendLimit);
  expect(settledMinor(await desk.say(staged, 'yes'))).toBe(8950);
  const { waiting_for, state } = await desk.say(staged, 'One more thing');
  expect([waiting_for, state.handoff.reason]).toEqual(['specialist', 'model_outage']);
  expect(state.handoff.facts.join()).toContain('refunded $89.50');
});

test.each([
  [{ steps_per_turn: 3 }, 3],
  [{ turn_budget_usd: 0.001 }, 1],
])('a turn is bounded by %o', async (conversations, steps) => {
  const shop = await openDesk(stack, { policy: { conversations } });
  agentSays(...Array.from({ length: 9 }, () => calls(POLICY)));
  const chat = await shop.chat(null, 'Hello');
  expect([toolCalls(chat).length, chat.state.handoff.reason]).toEqual([steps, 'turn_limit']);
});

/** As if the case's calls had cost this much. */
const spend = ({ id: case_id }, usd) =>
  stack.db.raw(
    `update model_calls set cost_micro_usd = ? where position = (select min(position) from model_calls where case_id = ?)`,
    [usd * 1_000_000, case_id],
  );

test("a tenant that set no budget has one, of which visitors' chats get half, and then people answer", async () => {
  const shop = await openDesk(stack, { policy: { customer_page: { embed_origins: ['https://shop.example'] } } });
  // A version as it was stored before there was a default.
  const stored = await latestPolicyRow(stack.db, shop.id);
  await insertPolicy(stack.db, {
    ...stored,
    version: stored.version + 1,
    document: { ...stored.document, models: {} },
  });
  async function visit() {
    await shop.call('nobody', 'POST', `/v1/customer/shops/${shop.id}/chats`, { chat_id: randomUUID(), text: 'Hello' });
    return shop.read((await shop.get('/v1/cases?limit=1')).items[0]);
  }
  const handedOff = { waiting_for: 'specialist', state: { handoff: { reason: 'model_outage' } } };

  agentSays();
  await spend(await visit(), 25);
  const asked = server.requests.length;
  expect(await visit()).toMatchObject(handedOff);
  expect(server.requests).toHaveLength(asked);

  const own = await shop.chat(await shop.order(), 'Hello');
  expect(lastAnswer(own)).toContain('Noted.');
  await spend(own, 25);
  expect(await shop.say(own, 'Are you there?')).toMatchObject(handedOff);
  expect((await shop.get('/v1/handoffs')).items).toHaveLength(2);
  const { findings } = (await shop.get('/v1/connectors')).items.find(({ name }) => name === 'Anthropic');
  expect(findings.at(-1)).toMatchObject({ status: 'fault', says: expect.stringContaining('$50.00') });
});

test('a long conversation continues as new, and its proposal and transcript go with it', async () => {
  const order = await desk.order();
  agentSays(calls(POLICY, refundOf(order)));
  const chat = await desk.chat(order, BROKEN);
  const runOf = async () => (await stack.services.temporal.workflow.getHandle(chat.id).describe()).runId;
  const first_run = await runOf();
  for (let turn = 0; turn < 20; turn++) await send(chat, 'hmm');
  await desk.read(chat);
  expect(await runOf()).not.toBe(first_run);
  expect(server.requests.at(-1).body.messages).toHaveLength(43);

  // Past its limit a transcript is left as it is, and the model begins another with a recap.
  await stack.db('transcript_entries').insert({ case_id: chat.id, number: 500, role: 'user', content: '[]' });
  expect(settledMinor(await desk.say(chat, 'yes'))).toBe(8950);
  expect(server.requests.at(-1).body.messages).toMatchObject([{ role: 'user', content: { length: 15 } }]);
  await expect(stack.db('transcript_entries').where({ case_id: chat.id }).update({ role: 'user' })).rejects.toThrow(
    /append-only/,
  );
});

test("the model's own turns go back to it exactly as they came", async () => {
  const input = { zebra: 'a\u0000b', query: 'defective', a: 1 };
  agentSays(calls(['search_policy', input]));
  await desk.chat(await desk.order(), BROKEN);
  expect(JSON.stringify(server.requests.at(-1).body.messages)).toContain(JSON.stringify(input));
});

const SILENCE = { content: [], stop_reason: 'end_turn' };
const agentRequests = () => server.requests.filter(({ body }) => body.tools);

test('an empty ending keeps the proposal, and the words beside the calls', async () => {
  const order = await desk.order();
  const proposing = calls(POLICY, refundOf(order));
  agentSays(
    { ...proposing, content: [{ type: 'text', text: 'What a pity.' }, ...proposing.content] },
    SILENCE,
    calls(['confirm_refund']),
    SILENCE,
  );
  const chat = await desk.chat(order, BROKEN);
  expect(lastAnswer(chat)).toMatch(/What a pity\.[^]*Shall I go ahead/);
  expect(settledMinor(await desk.say(chat, 'yes'))).toBe(8950);
});

test('an empty ending is a goodbye after end_conversation, and elsewhere gets one nudge', async () => {
  agentSays(calls(['end_conversation']), SILENCE);
  expect((await desk.chat(null, 'Bye')).state).toMatchObject({ handoff: null, reply: { asks_rating: true } });
  agentSays(SILENCE, text('Hello.'));
  expect((await desk.chat(null, 'Hi')).state).toMatchObject({
    handoff: null,
    reply: { text: expect.stringContaining('Hello.') },
  });
  agentSays(SILENCE, SILENCE, text('Too late.'));
  expect((await desk.chat(null, 'Hi')).state.handoff.reason).toBe('repeated_failure');
});

test('the agent hears which clause failed, and failures of earlier turns do not add up', async () => {
  const claim = text('Thanks for waiting, your order is cancelled.');
  agentSays(claim, claim, text('One.'), claim, claim, text('Two.'));
  const chat = await desk.say(await desk.chat(null, 'Hi'), 'And?');
  expect([chat.state.handoff, lastAnswer(chat)]).toEqual([null, 'Two.']);
  expect(agentRequests()[1].body.messages.at(-1).content[1].text).toContain('\nyour order is cancelled.\n');
});

test("the agent knows the shop's name and tone, and can offer choices", async () => {
  const own = await openDesk(stack, { policy: { name: 'Tin & Twine', conversations: { tone: 'Dry and brief.' } } });
  agentSays(calls(['offer_choices', { choices: ['The blue one — 1.7 l', 'The red one'] }]), text('Which?'));
  const chat = await own.chat(null, 'A kettle');
  expect(lastAnswer(chat)).toContain('Which?\n1. The blue one — 1.7 l\n2. The red one');
  await own.say(chat, '1');
  const { system, messages } = agentRequests().at(-1).body;
  expect(system[0].text).toMatch(/Tin & Twine.*Dry and brief/);
  expect(JSON.stringify(messages.at(-1))).toContain('customer_message\\">\\nThe blue one\\n');
});
