import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterAll, describe, expect, test } from 'vitest';
import { hasAuthority } from '../../../activities/core/ledger/authority.ts';
import { appendDecision } from '../../../activities/core/tenants/audit.ts';
import { createServer } from '../../../clients/http/server.ts';
import { unique } from '../../support/database.ts';
import { pendingApproval, settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { KETTLE, openDesk } from '../../workflows/conversations/desk.ts';

const stack = await useStack();
const clients = [];
afterAll(() => Promise.all(clients.map((client) => client.close())));

/** Another agent, holding one of the shop's keys. */
async function agentOf(shop, who = 'integration', options = {}) {
  const client = new Client({ name: 'another-agent', version: '1.0.0' }, options);
  const requestInit = { headers: { authorization: `Bearer ${shop.keys[who]}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', stack.url), { requestInit }));
  clients.push(client);
  // Once it has the list, the client checks each result against the tool's output schema.
  const { tools } = await client.listTools();
  const attempt = (name, input = {}) => client.callTool({ name, arguments: input });
  return {
    client,
    tools,
    names: tools.map(({ name }) => name),
    async call(name, input) {
      const { isError, structuredContent, content } = await attempt(name, input);
      if (isError) throw new Error(content[0].text);
      return structuredContent;
    },
  };
}

const post = (shop, body, headers = {}) =>
  fetch(`${stack.url}/mcp`, {
    method: 'POST',
    body: JSON.stringify(body),
    headers: {
      authorization: `Bearer ${shop.keys.integration}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...headers,
    },
  });
const LIST = { jsonrpc: '2.0', id: 1, method: 'tools/list' };

describe.concurrent('what an agent may do', () => {
  test("even an admin's key only reads and opens, and other roles get less", async () => {
    const shop = await stack.shop();
    const opening = async (who) =>
      (await agentOf(shop, who)).tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name);
    expect(await opening('admin')).toEqual(['open_return', 'open_conversation', 'report_pick_fail', 'report_issue']);
    expect(await opening('associate')).toEqual(['open_return', 'report_issue']);

    const buyer = await agentOf(shop, 'purchasing');
    expect(buyer.names.filter((name) => !/^(get|list)_/.test(name))).toEqual([]);
    await expect(buyer.call('open_return', shop.returnBody(await shop.sell()))).rejects.toThrow(/not found/);
    expect((await shop.get('/v1/cases')).items).toEqual([]);
  });

  test.each(['legacy', 'auto'])("it reads its own tenant's records, negotiating as %s", async (mode) => {
    const [shop, other] = await Promise.all([stack.shop(), stack.shop()]);
    const [agent, stranger] = await Promise.all(
      [shop, other].map((tenant) => agentOf(tenant, 'integration', { versionNegotiation: { mode } })),
    );
    expect(agent.client.getProtocolEra()).toBe(mode === 'auto' ? 'modern' : 'legacy');
    expect(await agent.call('list_cases')).toEqual({ items: [], next_cursor: null });

    await shop.put('/v1/products/SKU-1', { name: 'Runner', price_minor: 10_000, size: 42 });
    await shop.put('/v1/stock/utrecht/SKU-1', { on_hand: 3 });
    const order = await shop.sell({ lines: [{ qty: 2 }] });
    const first = await shop.bringBack(order);
    const second = await shop.bringBack(order);
    const issue = await agent.call('report_issue', { issue_id: 'i1', order_id: order.id, customer_text: 'It is torn' });

    const page = await agent.call('list_cases', { limit: 1, needs_attention: false });
    const rest = await agent.call('list_cases', { limit: 1, cursor: page.next_cursor });
    expect([...page.items, ...rest.items].map(({ id }) => id)).toEqual([second.id, first.id]);
    expect(await agent.call('get_order', { order_id: order.id })).toEqual(await shop.get(`/v1/orders/${order.id}`));
    expect(await agent.call('get_customer', { customer_id: order.customer_id })).not.toHaveProperty('tenant_id');
    expect(await agent.call('get_product', { sku: 'SKU-1' })).toMatchObject({ size: '42' });
    expect((await agent.call('get_stock', { sku: 'SKU-1' })).locations).toContainEqual(
      expect.objectContaining({ available: 3 }),
    );
    expect((await agent.call('list_locations')).items).toContainEqual(expect.objectContaining({ id: 'utrecht' }));
    expect((await agent.call('get_returns_policy')).text).toContain('30 days');
    expect((await agent.call('list_approvals', { status: 'pending' })).items).toMatchObject([{ case_id: second.id }]);
    expect((await agent.call('list_issues')).items).toMatchObject([{ issue_id: issue.issue_id }]);
    expect(await agent.call('get_issue', { issue_id: 'i1' })).toMatchObject({ status: 'open' });

    await expect(stranger.call('get_case', { case_id: first.id })).rejects.toThrow('not_found');
    await expect(stranger.call('get_order', { order_id: order.id })).rejects.toThrow('not_found');
  });

  test("it never gets the customer's link, and cannot say that the customer was told", async () => {
    const shop = await stack.shop();
    const [agent, order] = await Promise.all([agentOf(shop), shop.sell()]);
    await expect(agent.call('open_return', shop.returnBody(order, { told_in_person: true }))).rejects.toThrow(
      'told_in_person',
    );
    const opened = await agent.call('open_return', shop.returnBody(order));
    const token = (await shop.read(opened)).customer_url.split('#')[1];
    const seen = [opened, await agent.call('get_case', { case_id: opened.id }), await agent.call('list_approvals')];
    expect(JSON.stringify(seen)).not.toContain(token);
  });

  test('bad input, a place where the key does not work and a reused id are refused by name', async () => {
    const shop = await stack.shop();
    await shop.hire('local', { role: 'associate', location_ids: ['utrecht'] });
    const [agent, order] = await Promise.all([agentOf(shop, 'local'), shop.sell()]);
    const open = (fields) => agent.call('open_return', shop.returnBody(order, { location_id: 'utrecht', ...fields }));
    await expect(open({ items: [{ sku: 'SKU-1', qty: -1 }] })).rejects.toThrow('qty');
    await expect(open({ reason: 'a\0b' })).rejects.toThrow('NUL');
    await expect(open({ wait: 61 })).rejects.toThrow('wait');
    await expect(open({ location_id: 'amsterdam' })).rejects.toThrow('forbidden: You do not work at amsterdam');
    expect((await shop.get('/v1/cases')).items).toEqual([]);

    const [once, again] = await Promise.all([open({ return_id: 'r' }), open({ return_id: 'r' })]);
    expect(again.id).toBe(once.id);
    await expect(open({ return_id: 'r', condition: 'worn' })).rejects.toThrow('conflict');
  });

  test('an unknown argument is refused by name, by every tool and at any depth', async () => {
    const shop = await stack.shop();
    const [agent, order] = await Promise.all([agentOf(shop, 'admin'), shop.sell()]);
    for (const name of agent.names) await expect(agent.call(name, { surprise: 1 })).rejects.toThrow(/surprise/);
    const items = [{ sku: 'SKU-1', qty: 1, grade: 'worn' }];
    await expect(agent.call('open_return', shop.returnBody(order, { items }))).rejects.toThrow(/items\.0.*grade/);
  });

  test("the API's keys and limits hold", async () => {
    const shop = await stack.shop();
    const statusOf = async (...request) => (await post(shop, ...request)).status;
    expect(await statusOf(LIST)).toBe(200);
    expect(await statusOf(LIST, { authorization: 'Bearer mg_unknown' })).toBe(401);
    expect(await statusOf(LIST, { origin: 'https://elsewhere.example' })).toBe(403);
    expect(await statusOf([LIST, LIST])).toBe(422);
    expect(await statusOf({ ...LIST, params: { items: Array(20_001).fill(0) } })).toBe(422);
    expect((await shop.send('admin', 'GET', '/mcp')).status).toBe(405);

    const api = await createServer(stack.services, { RATE_LIMIT_PER_MINUTE: 1 });
    const headers = { authorization: `Bearer ${shop.keys.integration}` };
    const call = (payload) => api.inject({ method: 'POST', url: '/mcp', headers, payload });
    const replies = [await call({ padding: 'x'.repeat(2 ** 21) }), await call(LIST)];
    await api.close();
    expect(replies.map(({ statusCode }) => statusCode)).toEqual([413, 429]);
  });
});

describe.concurrent('a case that an agent opens has no automatic authority', () => {
  test('a refund within policy waits for a person, even if the till repeats the request', async () => {
    const shop = await stack.shop();
    const [agent, order] = await Promise.all([agentOf(shop), shop.sell()]);
    const { return_id, ...quoted } = shop.returnBody(order);
    expect(await shop.call('integration', 'POST', '/v1/returns/quote', quoted)).toMatchObject({ route: 'automatic' });
    expect(await agent.call('quote_return', quoted)).toMatchObject({ route: 'approval', reasons: ['opened_by_agent'] });

    const opened = await agent.call('open_return', { return_id, ...quoted, wait: 45 });
    expect(opened).toMatchObject({ waiting_for: 'approval', approvals: [{ reasons: ['opened_by_agent'] }] });
    const repeated = await shop.bringBack(order, { return_id }, 'integration');
    expect([repeated.id, settledMinor(repeated)]).toEqual([opened.id, 0]);
    expect(settledMinor(await shop.decide(opened))).toBe(10_000);
  });

  test('the payer itself takes no decision of policy for authority', async () => {
    const shop = await stack.shop();
    const [agent, order] = await Promise.all([agentOf(shop), shop.sell()]);
    const { id: case_id, remedies } = await agent.call('open_return', { ...shop.returnBody(order), wait: 45 });
    const [{ id: remedy_id, amount_minor }] = remedies;
    const result = { route: 'automatic', remedy_id, amount_minor };
    const entry = { action: 'return.decided', actor: 'policy', summary: 'Within policy', result };
    const decision_position = await appendDecision(stack.db, { tenant_id: shop.id, case_id }, entry);
    await stack.db('remedies').where({ id: remedy_id }).update({ decision_position });
    expect(await hasAuthority(stack.db, remedy_id)).toBe(false);
    await stack.db('cases').where({ id: case_id }).update({ opened_by_agent: false });
    expect(await hasAuthority(stack.db, remedy_id)).toBe(true);
  });

  test('so does an exchange, and then the difference that it leaves', async () => {
    const shop = await stack.shop();
    await shop.put('/v1/products/CHEAPER', { name: 'Cheaper', price_minor: 8000 });
    await shop.put(`/v1/stock/${shop.location_id}/CHEAPER`, { on_hand: 1 });
    const [agent, order] = await Promise.all([agentOf(shop), shop.sell()]);
    const swap = { resolution: 'exchange', items: [{ sku: 'SKU-1', qty: 1, exchange_sku: 'CHEAPER' }], wait: 45 };
    const opened = await agent.call('open_return', shop.returnBody(order, swap));
    expect(pendingApproval(opened).reasons).toEqual(['opened_by_agent']);

    const collected = await shop.event(await shop.decide(opened), 'collected');
    expect(pendingApproval(collected)).toMatchObject({ reasons: ['opened_by_agent'], amount_minor: 2000 });
    expect((await shop.balance(order)).refunded_minor).toBe(0);
  });

  test.each([
    ['a refund', 'My kettle arrived broken, I want a refund', {}],
    ['a replacement', 'My kettle arrived broken, please send a new one', {}],
    ['a cancellation', 'Please cancel my order', { status: 'placed' }],
  ])("in a conversation, the customer's yes to %s is not enough", async (_what, text, fields) => {
    const desk = await openDesk(stack);
    await desk.stock(KETTLE.sku, { name: KETTLE.name, price_minor: KETTLE.unit_price_minor }, 5);
    const [agent, order] = await Promise.all([agentOf(desk), desk.order(fields)]);
    const opening = { conversation_id: unique('chat'), customer_id: order.customer_id, text, wait: 45 };
    const agreed = await desk.say(await agent.call('open_conversation', opening), 'yes');
    expect(pendingApproval(agreed).reasons).toEqual(['opened_by_agent']);
    expect(agreed.remedies.map(({ status }) => status)).toEqual(['reserved']);
    expect((await desk.decide(agreed)).remedies.map(({ status }) => status)).toEqual(['settled']);
  });

  test("a pick-fail's refund waits for a person", async () => {
    const shop = await stack.shop('zipcart');
    const [agent, order] = await Promise.all([agentOf(shop), shop.sell({ status: 'placed', channel: 'online' })]);
    const opened = await agent.call('report_pick_fail', { order_id: order.id, sku: 'SKU-1', qty: 1, wait: 45 });
    expect(opened).toMatchObject({ waiting_for: 'approval', remedies: [{ status: 'reserved' }] });
  });
});
