import { pino } from 'pino';
import { describe, expect, test } from 'vitest';
import { openCase } from '../../../activities/core/cases/open.ts';
import { withCase } from '../../../activities/core/cases/scope.ts';
import { lockLedger, postEntries, readLedger } from '../../../activities/core/ledger/accounts.ts';
import { recordDecision } from '../../../activities/core/ledger/authority.ts';
import { releaseRemedy, reserveRemedy } from '../../../activities/core/ledger/remedies.ts';
import { saveOrder } from '../../../activities/core/shop/save-order.ts';
import { paymentActivities } from '../../../activities/core/steps/payments.ts';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { remedyStatus } from '../../../policy/contracts/cases.ts';
import { balanceOf } from '../../../policy/ledger/accounts.ts';
import { claimGoodwill, claimItems } from '../../../policy/ledger/claims.ts';
import { readSettings } from '../../../workers/settings.ts';
import { wire } from '../../../workers/wiring.ts';
import { orderOf } from '../../policy/orders.ts';
import { newTenant, unique, useDatabase } from '../../support/database.ts';

const { db } = await useDatabase();
const credit = paymentActivities(wire(readSettings({}), db, pino({ level: 'silent' })));

/** A new tenant, whose goodwill limit is 25.00, with one order of 100.00 paid by card. */
async function newBooks() {
  const tenant = await newTenant(db);
  const order = orderOf([{ unit_price_minor: 10_000 }], { location_id: 'amsterdam', customer_id: 'ada' });
  await db.transaction((trx) => saveOrder(trx, tenant, order.id, order));

  /** Reserves in a case of its own. Returns the remedy, or why there is none. */
  async function reserve(kind, price, { authorised = true } = {}) {
    const opening = { kind: 'return', caller_id: unique('case'), summary: 'Opened', request: {}, state: {} };
    const opened = await db.transaction((trx) =>
      openCase(trx, tenant, { ...opening, location_id: null, opened_by: null }),
    );
    return withCase(db, opened.case.id, async (scope) => {
      const ledger = await lockLedger(scope.trx, tenant.id, order.id);
      const { claim, problem } = price(ledger);
      if (problem) return problem;
      const remedy = await reserveRemedy(scope, ledger, { kind, claim });
      const decision = { route: authorised ? 'automatic' : 'approval', reasons: [] };
      await recordDecision(scope, remedy, { action: 'decided', facts: {}, decision });
      return remedy;
    });
  }
  const priceItem = (ledger) => claimItems(ledger, [{ sku: 'SKU-1', qty: 1 }], tenant.policy);
  return {
    tenant_id: tenant.id,
    reserve,
    priceItem,
    refund: (options) => reserve('refund', priceItem, options),
    goodwill: (amount_minor) => reserve('goodwill', (ledger) => claimGoodwill(ledger, amount_minor, tenant.policy)),
    balance: async () => balanceOf(await readLedger(db, tenant.id, order)),
    credited: () => db('credit_accounts').where({ tenant_id: tenant.id }).pluck('balance_minor'),
    refunded: () => db('sandbox_refunds').where({ tenant_id: tenant.id }).pluck('amount_minor'),
  };
}

async function pay({ case_id, id }) {
  for (const attempt_id of (await credit.beginPayment(case_id, id)).local)
    await credit.sendPayment(case_id, attempt_id);
}
const release = (remedy) => withCase(db, remedy.case_id, (scope) => releaseRemedy(scope, remedy));

describe.concurrent('paying', () => {
  test('goodwill is store credit within a limit of its own, and leaves the refundable money alone', async () => {
    const books = await newBooks();
    await pay(await books.goodwill(1500));
    expect(await books.credited()).toEqual([1500]);
    expect(await books.balance()).toMatchObject({ refunded_minor: 0, refundable_minor: 10_000 });

    expect((await books.goodwill(1001)).cause).toBe('this order has 1000 of goodwill left');
    await release(await books.goodwill(1000));
    await pay(await books.refund());
    await pay(await books.goodwill(1000));
    expect([await books.credited(), await books.refunded()]).toEqual([[2500], [10_000]]);
    expect((await verifyLedger(db, books.tenant_id)).findings).toEqual([]);
  });

  test('goodwill that is proposed by several cases at once stays within the limit', async () => {
    const books = await newBooks();
    const results = await Promise.all([1, 2, 3, 4].map(() => books.goodwill(1000)));
    expect(results.filter(({ status }) => status === 'reserved')).toHaveLength(2);
  });

  test('steps that run again, even at the same moment, pay once', async () => {
    const books = await newBooks();
    const remedies = [await books.refund(), await books.goodwill(500)];
    await Promise.all([...remedies, ...remedies, ...remedies].map(pay));
    expect([await books.credited(), await books.refunded()]).toEqual([[500], [10_000]]);
  });

  test('nothing is paid without authority, or after a release', async () => {
    const books = await newBooks();
    await expect(pay(await books.refund({ authorised: false }))).rejects.toThrow('may not be paid');
    const released = await books.goodwill(500);
    await release(released);
    await pay(released);
    expect([await books.credited(), await books.refunded()]).toEqual([[], []]);
  });
});

describe('the database itself refuses', () => {
  test('an overdraft by code that priced on a stale ledger', async () => {
    const books = await newBooks();
    await books.refund();
    const stale = (ledger) => books.priceItem({ ...ledger, drawn: new Map() });
    await expect(books.reserve('refund', stale)).rejects.toThrow('never_overdrawn');
  });

  test('to settle twice, to pay a tender twice, or to take credit below zero', async () => {
    const books = await newBooks();
    const remedy = await books.goodwill(500);
    await pay(remedy);
    await expect(postEntries(db, remedy, 'settle', [['goodwill', 500]])).rejects.toThrow('never_overdrawn');
    const { position: _, ...attempt } = await db('payment_attempts').where({ remedy_id: remedy.id }).first();
    await expect(db('payment_attempts').insert({ ...attempt, id: 'again' })).rejects.toThrow('one_live_attempt');
    const accounts = db('credit_accounts').where({ tenant_id: books.tenant_id });
    await expect(accounts.decrement('balance_minor', 501)).rejects.toThrow('check constraint');
  });

  test("to let one remedy use another's reservation, or reserve twice", async () => {
    const books = await newBooks();
    const [first, paid] = [await books.goodwill(500), await books.goodwill(500), await books.goodwill(1000)];
    await release(first);
    await expect(release(first)).rejects.toThrow('within_own_reservation');
    await expect(postEntries(db, paid, 'settle', [['goodwill', 501]])).rejects.toThrow('within_own_reservation');
    await pay(paid);
    await expect(postEntries(db, paid, 'settle', [['goodwill', 500]])).rejects.toThrow('within_own_reservation');
    await expect(postEntries(db, first, 'reverse', [['goodwill', 500]])).rejects.toThrow('within_own_reservation');
    await expect(postEntries(db, first, 'reserve', [['goodwill', 500]])).rejects.toThrow('reserved_once');
    expect((await verifyLedger(db, books.tenant_id)).findings).toEqual([]);
  });

  test('a second release that runs at the same moment', async () => {
    const books = await newBooks();
    const [first] = [await books.goodwill(500), await books.goodwill(2000)];
    const releases = [1, 2, 3, 4].map(() => postEntries(db, first, 'release', [['goodwill', 500]]));
    expect((await Promise.allSettled(releases)).filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
  });

  test('a change of status that is not allowed or that leaves money behind, and a claim that grows', async () => {
    const books = await newBooks();
    const [released, paid, open] = [await books.goodwill(500), await books.goodwill(500), await books.refund()];
    await Promise.all([release(released), pay(paid)]);
    const change = ({ id }, changes) => db('remedies').where({ id }).update(changes);
    await expect(change(released, { status: 'reserved' })).rejects.toThrow('remedy_transitions');
    await expect(change(paid, { status: 'released' })).rejects.toThrow('remedy_transitions');
    await expect(change(open, { status: 'paid' })).rejects.toThrow('remedy_transitions');
    for (const status of ['released', 'settled'])
      await expect(change(open, { status })).rejects.toThrow('resolved_in_full');
    await expect(change(open, { claim: { ...open.claim, amount_minor: 10_001 } })).rejects.toThrow('only_lowered');
    await expect(change(paid, { claim: { ...paid.claim, amount_minor: 1 } })).rejects.toThrow('only_lowered');
  });

  test('to mark a remedy as paid without authority', async () => {
    const { id } = await (await newBooks()).refund({ authorised: false });
    await expect(db('remedies').where({ id }).update({ status: 'settled' })).rejects.toThrow(
      'paid_only_with_authority',
    );
  });

  test.each(['audit_log', 'ledger_entries', 'credit_entries', 'policies', 'order_amendments'])(
    'any change to %s',
    async (table) => {
      for (const sql of ['update ?? set tenant_id = tenant_id', 'delete from ??', 'truncate ?? cascade']) {
        await expect(db.raw(sql, [table])).rejects.toThrow('is append-only');
      }
    },
  );
});

describe.concurrent('verifying finds a planted fault', () => {
  test.each([
    [
      'a payment has no authority',
      'update remedies set decision_position = (select min(position) from audit_log where tenant_id = :id) where tenant_id = :id',
    ],
    ['a remedy was not paid exactly its amount', 'update payment_attempts set amount_minor = 1 where tenant_id = :id'],
    [
      'an order was paid back more than was collected',
      `update orders set document = jsonb_set(document, '{payments,0,amount_minor}', '9999') where tenant_id = :id`,
    ],
    ['a ledger account does not equal its entries', 'update ledger_accounts set settled = 0 where tenant_id = :id'],
    [
      'a credit balance does not equal its entries',
      'update credit_accounts set balance_minor = 501 where tenant_id = :id',
    ],
  ])('%s', async (check, fault) => {
    const books = await newBooks();
    await pay(await books.refund());
    await pay(await books.goodwill(500));
    expect(await verifyLedger(db, books.tenant_id)).toEqual({ payments: 2, findings: [] });
    await db.transaction(async (trx) => {
      // As someone who has got past the database's own guards.
      await trx.raw('set local session_replication_role = replica');
      await trx.raw(fault, { id: books.tenant_id });
    });
    const { findings } = await verifyLedger(db, books.tenant_id);
    expect(findings.map((finding) => finding.check)).toContain(check);
  });
});

test('every status can be reached and can lead to payment, and a released remedy stays so', async () => {
  const transitions = await db('remedy_transitions');
  function reachableFrom(status) {
    const reached = new Set([status]);
    for (const from of reached) for (const t of transitions) if (t.from_status === from) reached.add(t.to_status);
    return reached;
  }
  expect(reachableFrom('reserved')).toEqual(new Set(remedyStatus.options));
  expect(remedyStatus.options.filter((status) => !reachableFrom(status).has('settled'))).toEqual(['released']);
});

describe.concurrent('verifying finds what was stored before each remedy was guarded', () => {
  const entry = (movement) => `insert into ledger_entries (tenant_id, order_id, account, remedy_id, movement, amount)
    select tenant_id, order_id, 'goodwill', id, '${movement}', 500 from remedies where id = :id`;
  test.each([
    ['a remedy reserved twice, or used more than it reserved', entry('release')],
    ['a remedy reserved twice, or used more than it reserved', entry('reserve')],
    ["a remedy's entries do not fit its status and amount", entry('reserve')],
    ['a remedy changed status in a way that is not allowed', "update remedies set status = 'reserved' where id = :id"],
  ])('%s', async (check, fault) => {
    const books = await newBooks();
    const remedy = await books.goodwill(500);
    await release(remedy);
    await db.transaction(async (trx) => {
      await trx.raw('set local session_replication_role = replica');
      await trx.raw(fault, { id: remedy.id });
    });
    expect((await verifyLedger(db, books.tenant_id)).findings).toContainEqual({ check, id: remedy.id });
  });
});

describe.concurrent('sending a payment', () => {
  async function sendThrough(calls) {
    const provider = { name: 'acquirer', local: false, pays: () => true, findRefund: async () => null, ...calls };
    const { connectors, ...rest } = wire(readSettings({}), db, pino({ level: 'silent' }));
    const activities = paymentActivities({ ...rest, connectors: { ...connectors, payments: () => [provider] } });
    const { case_id, id } = await (await newBooks()).refund();
    const [attempt_id] = (await activities.beginPayment(case_id, id)).remote;
    return activities.sendPayment(case_id, attempt_id);
  }

  test('leaves it unknown if the provider does not answer', async () => {
    const unanswered = new TypeError('fetch failed', { cause: new Error('ECONNRESET') });
    expect(await sendThrough({ refund: () => Promise.reject(unanswered) })).toMatchObject({ status: 'unknown' });
  });

  test("fails on a connector's bug, and on anything that goes wrong in our own books", async () => {
    await expect(sendThrough({ refund: async ({ payment }) => payment.id })).rejects.toThrow(TypeError);
    const negative = {
      provider_ref: 're_1',
      key: null,
      payment_refs: [],
      amount_minor: -1,
      currency: 'EUR',
      status: 'settled',
    };
    await expect(sendThrough({ refundsOfPayment: async () => [negative] })).rejects.toThrow('check constraint');
  });
});
