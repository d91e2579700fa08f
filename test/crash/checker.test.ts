import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { comesTo } from './checker/due.ts';
import { check } from './checker/index.ts';
import { edited, PLANTS, SHORT_TIMEOUTS } from './plants.ts';
import { soundBooks, WARNING } from './sound-books.ts';

test('sound books break no promise', () => {
  const { theirs, ours } = soundBooks();
  expect(Object.values(check(theirs, ours)).flat()).toEqual([]);
});

const set = (rows, fields) => Object.assign(rows[0], fields);
const again = (rows, fields) => rows.push({ ...rows[0], ...fields });
const change = (rows, which, fields) =>
  Object.assign(
    rows.find((row) => Object.entries(which).every(([name, value]) => row[name] === value)),
    fields,
  );
const lose = (theirs, to) => (theirs.received = theirs.received.filter((message) => message.to !== to));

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
    'the portal showed 5000': (t) => change(t.orders, { id: 'd' }, { quoted_minor: 5000 }),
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
    'e got 9900 back': (t, o) => [
      again(t.refunds, { id: 're_2', key: 'till', payment_ref: 'pi-e' }),
      again(o.attempts, { id: 'till', remedy_id: 'at-till' }),
      again(o.remedies, { id: 'at-till', order_id: 'e' }),
    ],
    '4950 in goodwill': (_, o) => set(o.remedies, { kind: 'goodwill' }),
  },
  misbooked: {
    'its credit note says 0': (_, o) => o.notes.shift(),
    'r has 2 credit notes': (_, o) => again(o.notes, { serial: o.notes.length + 1, total_minor: 0 }),
    'refunded nothing, and has a credit note': (_, o) => set(o.remedies, { status: 'released' }),
    'no credit note of their order': (t) => change(t.received, { to: 'dee@mail' }, { files: [{ name: 'CN-3.pdf' }] }),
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
    'dee@mail sent 1 messages, and 2 were': (_, o) => again(o.inbox, { sender: 'dee@mail' }),
    'The photo sole was acknowledged': (_, o) => change(o.cases, { id: 'defect' }, { photo_file_ids: [] }),
    'no batch took it': (t) => t.issues.push('complaint'),
    'stopped at event 1 of 2': (_, o) => set(o.cases, { handled_seq: 1 }),
    'nobody has been asked': (t) => t.cards.pop(),
    'waits for approval, and nobody': (t) => (t.staff.anna.role = 'associate'),
    'waits without a workflow': (_, o) => o.running.pop(),
  },
  untold: {
    'm1 never reached its customer': (t) => set(t.received, { to: '+9' }),
    'm-d never reached its customer': (t) => lose(t, 'dee@mail'),
    'line never reached its customer': (t) => t.chats[0].shown.pop(),
    'm-g never reached its customer': (t) => t.chats[0].shown.shift(),
    'warning never reached its customer': (t) => change(t.received, { text: WARNING }, { to: '+6' }),
    'chat closed, and is about nobody': (t) => t.chats.pop(),
    'm3 never reached its customer': (_, o) => again(o.messages, { id: 'm3', text: 'It did not go through.' }),
    'm4 never reached its customer': (t, o) => [
      t.told_in_person.push({ case_id: 'refund', order_id: 'a' }),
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
  unwarned: {
    'e was never warned': (t) => lose(t, '+5'),
    'f was warned, though': (t) => again(t.received, { to: '+6', text: WARNING }),
    'e was warned, though': (_, o) => change(o.approvals, { id: 'stop' }, { status: 'pending' }),
    '+5 was warned more than once': (t) => again(t.received, { to: '+5', text: WARNING }),
    'e got 0 for recalled goods': (t) => change(t.refunds, { key: 'r-e' }, { status: 'failed' }),
    'e got 9900 for recalled goods': (t) => again(t.refunds, { key: 'r-e' }),
    'f got 0 for recalled goods': (t) => t.recalls[0].order_ids.push('f'),
  },
  misclaimed: {
    'FAULTY has 2 claims': (_, o) => again(o.claims, {}),
    '0 was claimed for FAULTY, and 1200 is due': (_, o) => o.claims.shift(),
    '1200 was claimed for FAULTY, and 0 is due': (t) => change(t.refunds, { key: 'r-d' }, { status: 'failed' }),
    '3600 was claimed for UNSAFE, and 4800 is due': (t) => set(t.pulled, { qty: 3 }),
    'more than once': (t) => again(t.received, { to: 'UNSAFE@maker', files: [{ name: 'evidence.pdf' }] }),
    'neither its supplier nor purchasing': (t) => lose(t, 'FAULTY@maker'),
    'does not name its 1200': (t) => change(t.received, { to: 'FAULTY@maker' }, { text: 'We claim €13.00' }),
    'lacks its photos': (t) => change(t.received, { to: 'FAULTY@maker' }, { files: [{ name: 'e.pdf', photos: 1 }] }),
    'is accepted with 1000': (_, o) => set(o.claims, { status: 'accepted' }),
    'is credited with 1200': (_, o) => set(o.claims, { credited_minor: 1200 }),
    'the journal says 3000': (_, o) => change(o.journal, { account: 'supplier_credit' }, { credit_minor: 2000 }),
  },
  out_of_step: {
    'which is no operation of ours': (t) => again(t.shop_journal, { idempotency_key: 'fresh' }),
    'op-1 is applied, and the shop did it 2 times': (t) => again(t.shop_journal, { idempotency_key: 'op-1' }),
    'op-1 is applied, and the shop did it 0 times': (t) => t.shop_journal.shift(),
    'op-1 is declined, and the shop did it 1 times': (_, o) => set(o.operations, { status: 'declined' }),
    'op-1 is still unknown': (_, o) => set(o.operations, { status: 'unknown' }),
    'and the shop restocked 0': (t, o) => [t.shop_journal.shift(), o.operations.shift()],
    '0 × SHOE of h came back fit to sell': (t) => change(t.orders, { id: 'h' }, { worn: true }),
    'and the shop gave out 1': (t) => t.collected.pop(),
    'The shop holds 1 × THEIRS, and we hold 0': (t) => again(t.shop_journal, { tool: 'place_hold', sku: 'THEIRS' }),
    'for sale, and has 0': (t) => set(t.shop_stock, { available: 0 }),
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
  theirs.told_in_person.push({ case_id: 'refund', order_id: 'a' });
  set(ours.messages, { passed_on: true });
  expect(check(theirs, ours).untold).toEqual([]);
});

test('a line that the chat did not show counts only if its copy arrived', () => {
  const { theirs, ours } = soundBooks();
  theirs.chats[0].shown.pop();
  again(ours.messages, { id: 'copy', case_id: 'chat', copy_of: 'line', phone: '+7', text: 'From your chat: bye.' });
  expect(check(theirs, ours).untold).toHaveLength(1);
  again(theirs.received, { to: '+7', text: 'From your chat: bye.' });
  expect(check(theirs, ours).untold).toEqual([]);
});

test('a recall owes nothing to a buyer whose refund a supervisor has rejected', () => {
  const { theirs, ours } = soundBooks();
  change(theirs.refunds, { key: 'r-e' }, { status: 'failed' });
  change(ours.approvals, { id: 'pay' }, { status: 'rejected' });
  expect(check(theirs, ours).unwarned).toHaveLength(1);
  change(theirs.decisions, { approval_id: 'pay' }, { decision: 'reject' });
  expect(check(theirs, ours).unwarned).toEqual([]);
});

test('a claim that purchasing has passed on needs no mail', () => {
  const { theirs, ours } = soundBooks();
  lose(theirs, 'FAULTY@maker');
  set(theirs.suppliers, { passed_on: true });
  expect(check(theirs, ours).misclaimed).toEqual([]);
});

test('the checker imports nothing of the product', async () => {
  const folder = join(import.meta.dirname, 'checker');
  const sources = await Promise.all((await readdir(folder)).map((name) => readFile(join(folder, name), 'utf8')));
  const imported = [...sources.join().matchAll(/from '([^']+)';/g)].map(([, from]) => from);
  expect(new Set(imported.filter((from) => !from.startsWith('./')))).toEqual(new Set(['@temporalio/client', 'pg']));
});

test('every planted fault still fits the build', async () => {
  const files = await edited([...Object.values(PLANTS).flatMap(({ edits }) => edits), ...SHORT_TIMEOUTS]);
  expect(files.size).toBe(8);
  await expect(edited([['workers/log.js', 'no such code', '']])).rejects.toThrow('no longer has');
});

test('only the cash part of a refund may be rounded, and only to the nearest step', () => {
  const order = { tenant_id: 'shop', payments: [{ method: 'card' }, { method: 'cash' }] };
  const paysFor3122 = (card, cash, sale = order) => {
    const theirs = { tenants: { shop: { cash_step_minor: 5 } }, cash: [{ amount_minor: cash }] };
    return comesTo(theirs, sale, [{ parts: [{ amount_minor: card }, ...theirs.cash] }], 3122);
  };
  expect([paysFor3122(2864, 260), paysFor3122(0, 3120), paysFor3122(3122, 0)]).toEqual([true, true, true]);
  expect([paysFor3122(2864, 255), paysFor3122(2864, 259), paysFor3122(3125, 0)]).toEqual([false, false, false]);
  expect(paysFor3122(0, 3120, { ...order, payments: [{ method: 'card' }] })).toBe(false);
});
