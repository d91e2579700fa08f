import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from './checker/index.ts';
import { edited, PLANTS, SHORT_TIMEOUTS } from './plants.ts';

const closed = { status: 'closed', waiting_for: null, last_seq: 2, handled_seq: 2, substitute_sku: null };
const sold = (id, phone) => ({
  id,
  phone,
  tenant_id: 'shop',
  lines: [{ line_id: '1', sku: 'SHOE', qty: 1, unit_price_minor: 4950, tax_rate_pct: 10 }],
  payments: [{ provider_ref: `pi-${id}`, amount_minor: 4950 }],
  claimed: { SHOE: 1 },
  needs_person: false,
});
const PAID = 'You have received € 49,50 to your card.';

/** Three returns: one refunded on Anna's approval, one exchanged, and one that waits for her. */
const soundBooks = () => ({
  theirs: {
    tenants: { shop: { cap_minor: 4000, goodwill_limit_minor: 500 } },
    staff: { anna: { role: 'supervisor' } },
    orders: [sold('a', '+1'), sold('b', '+2'), sold('c', '+3')],
    stock: [{ sku: 'LARGER', received: 1, price_minor: 4600 }],
    cases: [{ id: 'refund' }, { id: 'swap' }, { id: 'open' }],
    events: [{ case_id: 'swap', event_id: 'collected' }],
    texts: [{ phone: '+2', text: '1' }],
    decisions: [{ approval_id: 'yes', by: 'anna', decision: 'approve', amount_minor: 4950, acknowledged: true }],
    clicked: ['yes'],
    cards: ['asked'],
    refunds: [{ id: 're_1', key: 'try', payment_ref: 'pi-a', amount_minor: 4950, status: 'succeeded' }],
    collected: [{ case_id: 'swap', sku: 'LARGER' }],
    received: [
      { phone: '+1', text: `${PAID}\nhttps://shop.example/c/1` },
      { phone: '+2', text: 'Exchanged.' },
    ],
    ...Object.fromEntries(['issues', 'cash', 'expired', 'agreed', 'told_in_person'].map((name) => [name, []])),
  },
  ours: {
    cases: [
      { ...closed, id: 'refund', kind: 'return', order_id: 'a', outcome: 'refunded' },
      { ...closed, id: 'swap', kind: 'return', order_id: 'b', outcome: 'exchanged' },
      { ...closed, id: 'open', kind: 'return', order_id: 'c', status: 'waiting', waiting_for: 'approval' },
    ],
    running: ['open'],
    events: [{ case_id: 'swap', event_id: 'collected' }],
    inbox: [{ phone: '+2', status: 'routed' }],
    approvals: [
      { id: 'yes', case_id: 'refund', remedy_id: 'r', entry_remedy_ids: [], status: 'approved', decided_by: 'anna' },
      { id: 'asked', case_id: 'open', status: 'pending', roles: ['supervisor'] },
    ],
    remedies: [
      {
        id: 'r',
        case_id: 'refund',
        order_id: 'a',
        kind: 'refund',
        status: 'settled',
        amount_minor: 4950,
        approval_id: 'yes',
        lines: [{ line_id: '1', sku: 'SHOE', qty: 1 }],
      },
    ],
    attempts: [
      { id: 'try', remedy_id: 'r', paid_by: 'stripe', status: 'settled', amount_minor: 4950, payment_ref: 'pi-a' },
    ],
    holds: [{ id: 'hold', case_id: 'swap', sku: 'LARGER', qty: 1, status: 'taken' }],
    stock: [{ sku: 'LARGER', on_hand: 0, held: 0 }],
    messages: [
      { id: 'm1', case_id: 'refund', phone: '+1', topic: 'status', text: PAID, channel: 'sms' },
      { id: 'm2', case_id: 'swap', phone: '+2', topic: 'status', text: 'Exchanged.', channel: 'sms' },
    ],
    notes: [
      {
        remedy_id: 'r',
        order_id: 'a',
        series: 'shop 2026',
        serial: 1,
        total_minor: 4950,
        lines: [{ line_id: '1', tax_minor: 450 }],
      },
    ],
    journal: [
      ['card', 0, 4950],
      ['returns', 4500, 0],
      ['tax', 450, 0],
    ].map(([account, debit_minor, credit_minor]) => ({
      entry_id: 'e',
      order_id: 'a',
      description: 'Refund',
      account,
      debit_minor,
      credit_minor,
    })),
    credits: [],
    amendments: [],
    issues: [],
  },
});

test('sound books break no promise', () => {
  const { theirs, ours } = soundBooks();
  expect(Object.values(check(theirs, ours)).flat()).toEqual([]);
});

const set = (rows, fields) => Object.assign(rows[0], fields);
const again = (rows, fields) => rows.push({ ...rows[0], ...fields });

/** By promise: the words of a finding, and how their books (t) or ours (o) come to deserve it. */
const FAULTS = {
  doubled: {
    'is no attempt of ours': (t) => again(t.refunds, { id: 're_2', key: 'fresh' }),
    'is for 4950, and 9900 was paid': (t) => again(t.refunds, { id: 're_2' }),
    'is for 4950, and 5000 was paid': (t) => t.cash.push({ remedy_id: 'r', amount_minor: 50 }),
    'is for 4950, and 5050 was paid': (_, o) => o.credits.push({ key: 'try', amount_minor: 100 }),
    'A credit of 100 is no attempt': (_, o) => o.credits.push({ key: 'stray', amount_minor: 100 }),
    'for failed and still owed': (_, o) => set(o.attempts, { status: 'failed' }),
  },
  lost: {
    'with 0 of 4950 paid': (t) => set(t.refunds, { status: 'failed' }),
    'its provider has not paid it': (t) => set(t.refunds, { payment_ref: 'pi-b' }),
    'is still unknown': (_, o) => set(o.attempts, { status: 'unknown' }),
    'for goods that cost 4950': (t, o) =>
      [t.refunds, o.attempts, o.remedies].map((rows) => set(rows, { amount_minor: 9 })),
    'its rider asks for 0 less': (_, o) => again(o.attempts, { id: 'door', paid_by: 'door' }),
    'swap ended as exchanged with 0 paid': (t) => t.agreed.push('swap'),
    'for a substitute that costs 350 less': (t, o) => [
      set(t.orders, { short: t.orders[0].lines[0] }),
      set(o.cases, { outcome: 'swapped', substitute_sku: 'LARGER' }),
    ],
    'stopped with 4950 collected, and 0 went back': (t) => (t.orders[1].fate = 'stopped'),
    'owed and approved, and was released': (_, o) => set(o.remedies, { status: 'released', owed: true }),
  },
  unauthorised: {
    'which nobody approved': (t) => set(t.decisions, { by: 'bram' }),
    'paid under yes, which nobody': (t) => again(t.decisions, { by: 'bram', decision: 'reject' }),
    'approved by anna, who never said so': (_, o) => again(o.approvals, { id: 'unasked' }),
    '200 was absorbed on a without': (_, o) =>
      o.amendments.push({ order_id: 'a', absorbed_minor: 200, waived_minor: 0 }),
    'which allowed 2000': (t) => set(t.decisions, { amount_minor: 2000 }),
    'is not what yes was about': (_, o) => set(o.approvals, { remedy_id: 'another' }),
    'where policy allows 4000': (_, o) => set(o.remedies, { approval_id: null }),
    'where policy allows 0': (t, o) => [set(t.orders, { needs_person: true }), set(o.remedies, { approval_id: null })],
    "without the customer's yes": (_, o) => set(o.cases, { kind: 'conversation' }),
    'was paid without a person': (_, o) => [
      set(o.cases, { kind: 'late_order' }),
      set(o.remedies, { approval_id: null }),
    ],
  },
  overpaid: {
    'got 9900 back': (t) => again(t.refunds, { id: 're_2', key: 'fresh' }),
    'anyone asked about cost 0': (t) => set(t.orders, { claimed: {} }),
    '2 were made good': (_, o) => again(o.remedies, { id: 'r2', kind: 'exchange', amount_minor: 0 }),
    '4950 in goodwill': (_, o) => set(o.remedies, { kind: 'goodwill' }),
  },
  misbooked: {
    'its credit note says 0': (_, o) => o.notes.pop(),
    'have a gap': (_, o) => set(o.notes, { serial: 2 }),
    'does not balance': (_, o) => o.journal.pop(),
    'the journal says 0': (_, o) => set(o.journal, { account: 'cash' }),
    'more than it was charged': (_, o) => set(o.notes[0].lines, { tax_minor: 451 }),
  },
  oversold: {
    'went to customers, and there were 1': (_, o) => again(o.holds, { case_id: 'open', status: 'ready' }),
    'should have 0 on hand, and has 1': (_, o) => set(o.stock, { on_hand: 1 }),
    'never left the stock': (_, o) => set(o.holds, { status: 'expired' }),
    'without holding it': (_, o) => set(o.cases, { substitute_sku: 'LARGER' }),
  },
  left_held: {
    'outlives its case': (_, o) => set(o.holds, { status: 'ready' }),
    'has 1 held, and holds for 0': (_, o) => set(o.stock, { held: 1 }),
  },
  forgotten: {
    'gone was acknowledged, and is not on record': (t) => t.cases.push({ id: 'gone' }),
    'The event collected of swap': (_, o) => o.events.pop(),
    'was acknowledged, and it is expired': (_, o) => set(o.approvals, { status: 'expired' }),
    'decided nothing': (t) => t.clicked.push('asked'),
    'and 0 were taken up': (_, o) => set(o.inbox, { status: 'new' }),
    'no batch took it': (t) => t.issues.push('complaint'),
    'stopped at event 1 of 2': (_, o) => set(o.cases, { handled_seq: 1 }),
    'nobody has been asked': (t) => t.cards.pop(),
    'waits for approval, and nobody': (t) => (t.staff.anna.role = 'associate'),
    'waits without a workflow': (_, o) => o.running.pop(),
  },
  untold: {
    'm1 never reached its customer': (t) => set(t.received, { phone: '+9' }),
    'm3 never reached its customer': (_, o) => again(o.messages, { id: 'm3', text: 'It did not go through.' }),
    'm4 never reached its customer': (t, o) => [
      t.told_in_person.push({ case_id: 'refund' }),
      again(o.messages, { id: 'm4', text: 'Said after the visit.' }),
    ],
    'm5 never reached its customer': (_, o) => again(o.messages, { id: 'm5', text: 'No visit.', passed_on: true }),
    'ended as on_time, and its order did not': (_, o) => set(o.cases, { kind: 'late_order', outcome: 'on_time' }),
    'made up for an order that was on time': (t, o) => [
      set(t.orders, { fate: 'on time' }),
      set(o.cases, { kind: 'late_order', outcome: 'on_time' }),
    ],
    'no word to the customer of a': (_, o) => set(o.messages, { phone: '+2' }),
    'no message named the 4950': (t, o) =>
      [t.received, o.messages].map((rows) => set(rows, { text: 'Paid €4,950.00' })),
  },
};

test.for(
  Object.entries(FAULTS).flatMap(([promise, faults]) => Object.keys(faults).map((words) => [promise, words] as const)),
)('%s: %s', ([promise, words]) => {
  const { theirs, ours } = soundBooks();
  FAULTS[promise][words](theirs, ours);
  expect(check(theirs, ours)[promise]).toContainEqual(expect.stringContaining(words));
});

test('a customer whom staff have told needs no message', () => {
  const { theirs, ours } = soundBooks();
  theirs.received.shift();
  theirs.told_in_person.push({ case_id: 'refund' });
  set(ours.messages, { passed_on: true });
  expect(check(theirs, ours).untold).toEqual([]);
});

test('the checker imports nothing of the product', async () => {
  const folder = join(import.meta.dirname, 'checker');
  const sources = await Promise.all((await readdir(folder)).map((name) => readFile(join(folder, name), 'utf8')));
  const imported = [...sources.join().matchAll(/from '([^']+)';/g)].map(([, from]) => from);
  expect(new Set(imported.filter((from) => !from.startsWith('./')))).toEqual(new Set(['@temporalio/client', 'pg']));
});

test('every planted fault still fits the build', async () => {
  const files = await edited([...Object.values(PLANTS).flatMap(({ edits }) => edits), ...SHORT_TIMEOUTS]);
  expect(files.size).toBe(6);
  await expect(edited([['workers/log.js', 'no such code', '']])).rejects.toThrow('no longer has');
});
