import { afterAll, beforeEach, expect, test } from 'vitest';
import { explainLines } from '../../../activities/kinds/sweeps/steps/model-tasks.ts';
import { replies, startAnthropicServer } from '../../support/anthropic-server.ts';
import { useStack } from '../../support/stack.ts';
import { dated, entriesOf, line, linesAsked, manyLines, openStore } from './exports.ts';

const anthropic = await startAnthropicServer();
afterAll(() => anthropic.close());
beforeEach(() => anthropic.reset());
const stack = await useStack({ batches: true, env: anthropic.variables });
const shop = await stack.shop('zipcart');

const answerWith = (notes, plan) =>
  anthropic.respond((request) =>
    replies.json(request.asks(explainLines) ? { notes: notes(linesAsked(request)) } : plan),
  );
const advice = [{ category: 'dairy', advice: 'Take smaller deliveries.' }];

test('models add their words to the entries and the plan, each on its tier and under its cap', async () => {
  answerWith(([{ line }]) => [{ line, reason: 'Curd 400 g sours quickly.', oddity: 'The price looks high.' }], {
    summary: 'Start with the dairy.',
    over_ordering: advice,
  });
  const sweep = await (await openStore(shop)).sweep([line(), line(), line()]);
  expect((await entriesOf(shop, sweep))[0]).toMatchObject({
    reason: 'Expires in 1 day, with stock for 10 days. Curd 400 g sours quickly.',
    oddity: 'The price looks high.',
  });
  expect(sweep.state.plan).toMatchObject({ summary: expect.stringContaining('the dairy'), over_ordering: advice });
  expect(sweep.model_calls).toMatchObject([{ tier: 'economy' }, { tier: 'standard' }]);
  expect(anthropic.requests[0].body.max_tokens).toBeLessThan(5000);
});

test.each([
  ['miscounts', { summary: 'Mark down 12 batches.', over_ordering: advice }],
  ['miscounts in words', { summary: 'Mark down four batches.', over_ordering: advice }],
  ['blames another category', { summary: 'Act now.', over_ordering: [{ category: 'bakery', advice: 'Order less.' }] }],
])('a model that %s changes no number, and is not quoted', async (_, plan) => {
  answerWith((lines) => lines.map(({ line }) => ({ line, reason: 'Take 95% off.', oddity: null })), plan);
  const sweep = await (await openStore(shop)).sweep([line(), line(), line()]);
  expect(sweep.state.plan).toMatchObject({
    markdowns: 3,
    written_by: 'template',
    over_ordering: [{ category: 'dairy' }],
  });
  expect(sweep.state.plan.summary).not.toContain(plan.summary);
  for (const entry of await entriesOf(shop, sweep)) {
    expect(entry).toMatchObject({ proposed_markdown_pct: 50, reason: 'Expires in 1 day, with stock for 10 days.' });
  }
});

test('2,000 lines take at most 100 calls, even if every answer is cut off and asked again', async () => {
  anthropic.respond(() => replies.truncated);
  const lines = manyLines(2000).map((each) => ({
    ...each,
    expiry_date: dated(1),
    qty_on_hand: 30,
    avg_daily_sales_7d: 3,
  }));
  expect((await (await openStore(shop)).sweep(lines)).waiting_for).toBe('approval');
  expect(anthropic.requests.length).toBeGreaterThan(40);
  expect(anthropic.requests.length).toBeLessThanOrEqual(100);
});
