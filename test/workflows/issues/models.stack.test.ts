import { afterAll, beforeEach, expect, test } from 'vitest';
import { classifyIssues } from '../../../activities/kinds/issues/steps/tasks/classify-issues.ts';
import { explainClusters } from '../../../activities/kinds/issues/steps/tasks/explain-clusters.ts';
import { drawShoePhoto } from '../../../clients/cli/demo/photos.ts';
import { replies, startAnthropicServer } from '../../support/anthropic-server.ts';
import { historyText } from '../../support/history-text.ts';
import { useStack } from '../../support/stack.ts';
import { planted, seedOrders } from './seed.ts';
import { bulkOf, EGGS, MILK, openStore } from './store.ts';

const anthropic = await startAnthropicServer();
const stack = await useStack({ batches: true, env: anthropic.variables });
const shop = await stack.shop('zipcart');
beforeEach(() => anthropic.reset());
afterAll(() => anthropic.close());

const reading = (number, fields = {}) => ({
  number,
  type: 'DAMAGED',
  items: [{ sku: 'EGGS', qty: null }],
  evidence: 'NONE',
  confidence: 0.99,
  suspected_stage: 'PACK',
  reason: 'The shells were cracked.',
  ...fields,
});

test("a model's SKUs, quantities and evidence are checked against the record, one reading at a time", async () => {
  const store = await openStore(shop);
  await store.issue(
    'Secret words. Eggs in pieces',
    {},
    { photo_file_ids: [await shop.upload(await drawShoePhoto({ angle: 1 }))] },
  );
  for (const text of ['two', 'three', 'four', 'milk missing']) await store.issue(text);
  const readings = [
    reading(1, { evidence: 'PHOTO' }),
    reading(2, { items: [{ sku: 'CAVIAR', qty: 1 }] }),
    reading(3, { evidence: 'PHOTO' }),
    reading(4, { items: [{ sku: 'EGGS', qty: 50 }] }),
    reading(99),
  ];
  anthropic.respond(() => replies.json({ readings }));

  const batch = await store.batch();
  const alone = expect.arrayContaining([expect.objectContaining({ code: 'low_confidence' })]);
  expect(await store.entries(batch)).toMatchObject([
    { evidence: 'PHOTO', proposed_amount_minor: 9000, review: [] },
    { affected_skus: [], proposed_resolution: null, review: [{ code: 'unread' }] },
    { evidence: 'NONE', review: alone },
    { proposed_amount_minor: 9000 },
    { type: 'MISSING_ITEM', read_by: 'rules' },
  ]);
  expect(batch.model_calls).toMatchObject([{ task: 'classify_issues', tier: 'economy' }]);
  expect(anthropic.requests[0].body.messages[0].content.filter(({ type }) => type === 'image')).toHaveLength(1);
  expect(historyText(await stack.history(batch.id))).not.toMatch(/Secret words|shells|example\.com/);
});

test("a sure model's reading goes in bulk only if it accounts for the text", async () => {
  const store = await openStore(shop);
  const lines = [MILK, { ...EGGS, qty: 3 }];
  const texts = ['two trays of eggs cracked', 'two trays of eggs cracked', '2 trays of eggs and the milk got crushed'];
  for (const text of texts) await store.issue(text, { lines });
  const readings = [2, null, 2].map((qty, index) => reading(index + 1, { items: [{ sku: 'EGGS', qty }] }));
  anthropic.respond(() => replies.json({ readings }));

  const alone = (words) => [{ code: 'not_accounted_for', policy_line: expect.stringContaining(words) }];
  expect(await store.entries(await store.batch())).toMatchObject([
    { proposed_amount_minor: 18_000, review: [] },
    { proposed_amount_minor: 27_000, review: alone('quantity') },
    { proposed_amount_minor: 18_000, review: alone('goods that the reading leaves out') },
  ]);
});

async function plantedBatch(...explanations) {
  const store = await openStore(shop);
  await seedOrders(stack, shop, store, 40, planted);
  anthropic.respond((request) => {
    if (request.asks(classifyIssues)) return replies.refusal;
    return request.asks(explainClusters) && replies.json({ clusters: [explanations.shift()] });
  });
  const batch = await store.batch();
  return { batch, fix_list: batch.timeline.find(({ summary }) => summary.includes('Fix list')).summary };
}
const said = {
  dimension: 'picker',
  key: 'P0',
  issues: 8,
  hypothesis: 'The scanner may skip lines.',
  action: 'Swap it.',
};

test('one standard-tier call explains a planted cluster, while the approvals wait', async () => {
  const { batch, fix_list } = await plantedBatch(said);
  expect(bulkOf(batch)).toMatchObject({ status: 'pending', entry_count: 10 });
  expect(batch.model_calls.filter(({ tier }) => tier === 'standard')).toHaveLength(1);
  expect(fix_list).toContain(
    '1. Picker P0: 8 issues on 8 of 10 orders (80%), where chance gives 2.5.\n   The scanner may',
  );

  const [report] = (await shop.get(`/v1/issue-reports?case_id=${batch.id}`)).items;
  expect(report).toMatchObject({
    issues: 10,
    clusters: [{ rank: 1, key: 'P0' }],
    tables: { stage: [{ key: 'PICK', issues: 10 }] },
  });
  expect(report.tables.picker.map(({ rate }) => rate)).toEqual([0.8, 0.1, 0.1, 0]);
  expect(report.tables.hour).toMatchObject([{ issues: 10, orders: 40 }]);
});

test('a model that miscounts, or blames a single occurrence, is not believed', async () => {
  const { batch, fix_list } = await plantedBatch({ ...said, issues: 17 }, { ...said, key: 'P1', issues: 1 });
  expect(batch.model_calls.filter(({ tier }) => tier === 'standard').map(({ outcome }) => outcome)).toEqual([
    'bad_answer',
    'bad_answer',
  ]);
  expect(batch.state.clusters).toMatchObject([{ key: 'P0', issues: 8, written_by: 'rules' }]);
  expect(fix_list).toContain('Picker P0: 8 issues');
  expect(fix_list).not.toMatch(/17|P1|skip lines/);
});
