import { context, propagation, trace } from '@opentelemetry/api';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { classifyIssues } from '../../activities/kinds/issues/steps/tasks/classify-issues.ts';
import { classifyDefect } from '../../activities/kinds/returns/steps/tasks/classify-defect.ts';
import { readReceipt } from '../../activities/kinds/returns/steps/tasks/read-receipt.ts';
import { verifyLedger } from '../../activities/services/books/verify.ts';
import type { CaseView } from '../../policy/contracts/cases.ts';
import { startTracing } from '../../workers/tracing.ts';
import { replies, startAnthropicServer } from '../support/anthropic-server.ts';
import { useDovecot } from '../support/dovecot.ts';
import { eventually } from '../support/eventually.ts';
import { historyText } from '../support/history-text.ts';
import { serve } from '../support/loopback.ts';
import { useProvider } from '../support/payment-provider.ts';
import { useSmtp } from '../support/smtp-server.ts';
import { useStack } from '../support/stack.ts';
import { useTwilio } from '../support/twilio-server.ts';
import { useReceivers } from '../support/webhook-receiver.ts';
import { openWebshop } from '../support/webshop.ts';
import { openDarkStore } from '../workflows/substitutions/shelves.ts';
import { COLUMNS, columnsThatAre } from './columns.ts';
import { CARD, customer_id, EPISODES, HER, MARKS } from './marked-life.ts';
import { ONLINE_EPISODES, SUPPLIER_SAYS } from './marked-online.ts';
import { findInDatabase, placeOf, schemaOf } from './scan.ts';

const spans = [];
const collector = await serve((_request, body) => {
  spans.push(body.toString());
  return [200, {}];
});
vi.stubEnv('OTEL_EXPORTER_OTLP_ENDPOINT', collector);
const stopTracing = await startTracing();
vi.unstubAllEnvs();

// A model that repeats what it was told where it can, and otherwise fails with an error that quotes the request.
const anthropic = await startAnthropicServer({ screens: true });
anthropic.respond((request) => {
  if (request.asks(readReceipt)) {
    const unread = { receipt_number: null, order_id: null, date: null, total: null };
    return replies.json({ legible: true, ...unread, card_last_four: CARD });
  }
  if (request.asks(classifyDefect)) {
    const found = { shows_product: true, fault_type: 'sole_separation', confidence: 0.95, missing_angles: [] };
    return replies.json({ ...found, explanation: 'It came off in Zyxburg.' });
  }
  if (!request.asks(classifyIssues)) return { status: 400 };
  const reading = { type: 'OTHER', items: [], evidence: 'NONE', confidence: 0.5, suspected_stage: 'UNKNOWN' };
  const reasons = ['Zyxia is unhappy', 'Mrs Quorn is unhappy', 'The neighbour is unhappy'];
  return replies.json({ readings: reasons.map((reason, index) => ({ ...reading, number: index + 1, reason })) });
});
afterAll(async () => {
  await anthropic.close();
  for (const api of [trace, context, propagation]) api.disable();
});

const [twilio, provider, receiver] = [await useTwilio(), await useProvider(), (await useReceivers())()];
const [smtp, dovecot] = [await useSmtp(), await useDovecot()];
let crashed = false;
const stack = await useStack({
  batches: true,
  env: {
    ...twilio.env,
    ...Object.fromEntries(Object.entries(anthropic.variables).map(([name, value]) => [`MODELLED_${name}`, value])),
    OTEL_EXPORTER_OTLP_ENDPOINT: collector,
    ...Object.fromEntries(Object.entries(smtp.env).map(([name, value]) => [`MAILED_${name}`, value])),
    MAILED_IMAP_URL: dovecot.urlOf('mailed'),
    IMAP_POLL_EVERY: '200ms',
    OFFLINE_WEBHOOK_URL: receiver.url,
    OFFLINE_WEBHOOK_SECRET: receiver.secret,
  },
  adjust(wired) {
    // One activity fails as a driver does, with a value in its message.
    function ask(...question) {
      if (crashed) return wired.model.ask(...question);
      crashed = true;
      throw Object.assign(new Error(`Key (email)=(${HER.email}) already exists`), { code: '23505' });
    }
    return { ...provider.adjust(wired), model: { ...wired.model, ask } };
  },
});
const { db, services } = stack;

const policy = {
  messages: { unprompted: 'staff', channels: ['sms', 'email'] },
  conversations: { changed_mind: { label_paid_by: 'shop' } },
};
const by_mail = { messages: { unprompted: 'conversation', channels: ['email'] } };
const shops = await Promise.all([
  ...['offline', 'modelled'].map((id) => openDarkStore(stack, { id, policy })),
  openWebshop(stack, { id: 'mailed', policy: by_mail }),
]);
const [offline, , mailed] = shops;
for (const shop of shops) await shop.put(`/v1/customers/${customer_id}`, HER);
twilio.script(HER.phone, { status: 400, code: 21614 });

const cases = new Map(shops.map((shop) => [shop, [] as CaseView[]]));
const ONLY_OFFLINE = /exchange|address|label|sweep/;
const EPISODES_AT = {
  offline: Object.entries(EPISODES),
  modelled: Object.entries(EPISODES).filter(([name]) => !ONLY_OFFLINE.test(name)),
  mailed: Object.entries(ONLINE_EPISODES),
};

describe.concurrent.each(shops.map((shop) => [shop.id, shop]))('with the %s shop she has', (id, shop) => {
  test.each(EPISODES_AT[id])('%s', { timeout: 120_000 }, async (_name, live) => {
    const closed = await live({ shop, stack, twilio, provider, smtp, dovecot });
    expect(closed.filter(({ status }) => status !== 'closed')).toEqual([]);
    cases.get(shop).push(...closed);
  });
});

test('every table and every column that can hold words is either erased or known to hold nothing personal', async () => {
  const schema = await schemaOf(db);
  const wordless = /^_?(int[248]|float8|bool|numeric|timestamptz|date|uuid)$/;
  const wordy = schema.flatMap(({ table, column, type }) => (wordless.test(type) ? [] : `${table}.${column}`));
  expect(new Set(Object.keys(COLUMNS))).toEqual(new Set(schema.map(({ table }) => table)));
  expect(new Set(columnsThatAre('erased', 'kept', 'kept_by_law'))).toEqual(new Set(wordy));
});

test("nothing of hers is in Temporal's histories, the logs, the metrics, the traces or the webhooks", async () => {
  const { live, batch } = services.task_queues;
  const case_ids = await db('cases').pluck('id');
  async function runs() {
    const all = [];
    for await (const run of services.temporal.workflow.list({ query: `TaskQueue IN ("${live}", "${batch}")` }))
      all.push(run);
    return all;
  }
  const listed = await eventually(runs, (all) =>
    case_ids.every((id) => all.some(({ workflowId }) => workflowId === id)),
  );
  expect(listed.map(({ type }) => type)).toEqual(
    expect.arrayContaining([
      'returnCase',
      'conversation',
      'lateOrder',
      'substitution',
      'sweep',
      'issueBatch',
      'credit',
      'delivery',
      'recall',
      'safetyReport',
    ]),
  );
  const histories = await Promise.all(
    listed.map(({ workflowId, runId }) => services.temporal.workflow.getHandle(workflowId, runId).fetchHistory()),
  );
  await stopTracing();

  // Each with something that it must hold, so that an empty one cannot pass.
  const outputs = [
    [historyText(histories), "in the worker's log"],
    [stack.logged.join(''), '23505'],
    [await (await fetch(`${stack.url}/metrics`)).text(), '/v1/customers/:id'],
    [spans.join(''), 'verifyPurchase'],
    [JSON.stringify(receiver.of('case.closed')), 'offline-return'],
  ];
  for (const [text, expected] of outputs) {
    expect([expected, text.includes(expected), placeOf(MARKS, text)]).toEqual([expected, true, undefined]);
  }
});

test('her export holds what she gave and said, and nothing of her neighbour or that would let a reader act as her', async () => {
  const data = await offline.get(`/v1/customers/${customer_id}/export`);
  const text = JSON.stringify({ ...data, files: [] });
  for (const hers of [
    HER.name,
    '44 Zyx Lane',
    CARD,
    'Nobody home',
    'Ring the bell',
    'call me',
    'Not happy',
    'was upset',
    'a rash in Zyxburg',
  ])
    expect(text).toContain(hers);
  const [code] = await db('messages').where({ template: 'verification_code' }).pluck('text');
  for (const other of ['neighbour', JSON.stringify(code), ...(await db('cases').pluck('link_token'))])
    expect(text).not.toContain(other);
  const photo = data.files.find(({ content_type }) => content_type === 'image/jpeg');
  expect(Buffer.from(photo.base64, 'base64')).toEqual(await offline.get(`/v1/files/${photo.id}`));
});

test('her export holds her mail, documents and choices, and not what a supplier or the receiver of her gift wrote', async () => {
  const { substitution_choices } = await offline.get(`/v1/customers/${customer_id}/export`);
  expect(substitution_choices).toMatchObject([{ choice: 'substitute' }]);

  const { files, ...data } = await mailed.get(`/v1/customers/${customer_id}/export`);
  const text = JSON.stringify(data);
  for (const hers of [
    'Broken kettle in Zyxburg',
    'It burned my hand',
    'We called Mrs Quorn',
    'It may hold glass',
    'imported-1',
  ])
    expect(text).toContain(hers);
  for (const other of [SUPPLIER_SAYS, 'receiver', 'traced@']) expect(text).not.toContain(other);
  expect(data.issued_credit_notes.map(({ order_id }) => order_id)).toContain('by-portal');
  const names = files.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['zyxia.jpg', 'photo', expect.stringMatching(/^return.*\.pdf$/)]));
  expect(names).not.toContain('our-note.jpg');
});

test('after her erasure nothing of hers is stored but credit notes, and everything else still adds up', async () => {
  const found = Object.keys(await findInDatabase(db, MARKS));
  expect(columnsThatAre('erased', 'kept_by_law')).toEqual(expect.arrayContaining(found));
  expect(found).toEqual(
    expect.arrayContaining([
      'files.bytes',
      'order_amendments.document',
      'case_entries.fields',
      'writes.plan',
      'inbox.text',
      'tool_results.result',
      'inbox.subject',
      'files.name',
      'substitution_choices.customer_id',
      'import_files.bytes',
      'import_remarks.text',
    ]),
  );

  async function books(shop) {
    const backtest = await shop.call('admin', 'POST', '/v1/policy/backtest', {
      patch: { returns: { cap_minor: shop === mailed ? 1 : 50_000 } },
    });
    const orders = await db('orders').where({ tenant_id: shop.id }).orderBy('id').select('id');
    return {
      ledger: await verifyLedger(db, shop.id),
      reports: await shop.get('/v1/reports'),
      backtest: { ...backtest, since: null, until: null },
      balances: await Promise.all(orders.map(shop.balance)),
      cases: (await shop.get('/v1/cases')).items.map(({ id, outcome }) => [id, outcome]),
    };
  }
  const trail = await db('audit_log').orderBy('position');
  for (const shop of shops) {
    const before = await books(shop);
    expect([before.ledger.findings, before.ledger.payments > 0, before.backtest.total.changed > 0]).toEqual([
      [],
      true,
      true,
    ]);
    const { body: request } = await shop.send('integration', 'DELETE', `/v1/customers/${customer_id}`);
    await eventually(
      () => shop.get(`/v1/erasures/${request.id}`),
      ({ status }) => status === 'erased',
    );
    expect(await books(shop)).toEqual(before);
  }

  expect(Object.keys(await findInDatabase(db, MARKS))).toEqual(columnsThatAre('kept_by_law'));
  const [recall] = (await mailed.get('/v1/cases?kind=recall')).items;
  const files = await db('files')
    .whereNot({ kind: 'table' })
    .whereNot('id', 'like', '%-sweep-%')
    .orderBy('name')
    .select('name', 'case_id');
  expect(files).toEqual([
    { name: 'evidence.pdf', case_id: (await mailed.read(recall)).state.supplier_claim_id },
    { name: 'our-note.jpg', case_id: null },
  ]);
  expect(await db('portal_visits').whereNotNull('order_id')).toEqual([]);
  expect(await db('audit_log').orderBy('position').limit(trail.length)).toEqual(trail);
  expect(placeOf(MARKS, stack.logged.join(''))).toBeUndefined();
});

test('her cases can still be read, her old links are dead, and neither her neighbour nor a supplier has lost anything', async () => {
  for (const [shop, closed] of cases) {
    for (const { id, outcome, remedies, customer_url } of closed) {
      const now = await shop.get(`/v1/cases/${id}`);
      expect(now).toMatchObject({ status: 'closed', outcome, remedies });
      await shop.get(`/v1/cases/${id}/request`);
      expect(now.customer_url ?? 'none').not.toBe(customer_url);
    }
    for (const list of ['approvals', 'handoffs', 'messages', 'issue-reports']) await shop.get(`/v1/${list}`);
  }
  expect(await db('inbox').where({ tenant_id: mailed.id }).pluck('text')).toEqual([SUPPLIER_SAYS]);
  expect(await db('messages').where({ audience: 'supplier', direction: 'in' }).pluck('text')).toEqual([SUPPLIER_SAYS]);
  for (const shop of shops.filter((each) => each !== mailed)) {
    const issues = (await shop.get('/v1/issues')).items.map(({ customer_text, answer }) => [
      customer_text,
      answer.text,
    ]);
    expect(issues.toSorted(([a], [b]) => a.localeCompare(b))).toEqual([
      ['[erased]', '[erased]'],
      ['[erased]', '[erased]'],
      ['The milk is missing, says the neighbour', expect.stringContaining('order')],
    ]);
  }
});

test("the address at which a recall reached a stranger is exported and erased with that stranger's sale", async () => {
  const subject = { order_id: 'to-a-stranger' };
  const { other_messages } = await mailed.call('integration', 'POST', '/v1/exports', subject);
  expect(other_messages.map(({ contact }) => contact.email)).toEqual(['traced@example.com', 'traced@example.com']);
  const { body: request } = await mailed.send('integration', 'POST', '/v1/erasures', subject);
  await eventually(
    () => mailed.get(`/v1/erasures/${request.id}`),
    ({ status }) => status === 'erased',
  );
  expect(await findInDatabase(db, /traced@/)).toEqual({});
});
