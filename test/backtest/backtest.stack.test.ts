import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadTenant } from '../../activities/core/tenants/policies.ts';
import { requireStaff } from '../../activities/core/tenants/staff.ts';
import { openDatabase } from '../../activities/db/database.ts';
import { openReturn } from '../../activities/kinds/returns/commands.ts';
import { backtest as runBacktest } from '../../activities/services/backtest/run.ts';
import { returnRequest } from '../../policy/returns/contracts.ts';
import { LONG } from '../support/effort.ts';
import { daysAgo } from '../support/shop.ts';
import { useStack } from '../support/stack.ts';
import { tenantRows } from '../support/tenant-rows.ts';
import { allOf, openWebshop } from '../support/webshop.ts';
import { EGGS, GHEE, MILK, openStore as openComplaints } from '../workflows/issues/store.ts';
import { openDarkStore } from '../workflows/substitutions/shelves.ts';
import { dated, line, openStore as openShelves } from '../workflows/sweeps/exports.ts';
import { askForRefund, days, deliver, policies, trade } from './trading.ts';

const stack = await useStack({ batches: true });

const ROUTE = '/v1/policy/backtest';
const backtest = (shop, patch = {}, period = {}) => shop.call('admin', 'POST', ROUTE, { patch, ...period });

/** Each rule's changed decisions, money, approvals saved and approvals added. */
const byRule = async (...request) =>
  Object.fromEntries(
    (await backtest(...request)).by_rule.map((row) => [
      row.rule,
      [row.changed, row.difference_minor, row.approvals_saved, row.approvals_added],
    ]),
  );
const codesOf = ({ unknowns }) => unknowns.map(({ code }) => code).toSorted();
const priced = (...prices) => prices.map((unit_price_minor) => ({ unit_price_minor }));
const item = (number) => ({ items: [{ sku: `SKU-${number}`, qty: 1 }] });
const reject = (shop, aCase) => shop.decide(aCase, 'reject', { note: 'Scuffed' });

test('the policy that was in force shows no difference, in any of the six kinds', async () => {
  const property = fc.asyncProperty(policies, days, async (policy, day) => {
    const shop = await openDarkStore(stack, { policy });
    await trade(shop, day);

    const { examples, total, by_kind, unknowns, not_replayed } = await backtest(shop);
    expect({ examples, unknowns, not_replayed }).toEqual({ examples: [], unknowns: [], not_replayed: [] });
    expect(total).toMatchObject({ changed: 0, difference_minor: 0, approvals_saved: 0, approvals_added: 0 });
    expect(by_kind).toHaveLength(6);
    expect(by_kind.slice(0, 4).map(({ decisions }) => decisions)).toEqual([7, 1, 3, 2]);
    expect(JSON.stringify(await stack.db('decisions').where({ tenant_id: shop.id }))).not.toMatch(
      /regular-|customer-|example\.com|\+9198|leaking/,
    );
  });
  await fc.assert(property, { seed: 11, numRuns: LONG ? 20 : 2, endOnFailure: true });
}, 600_000);

describe.concurrent('a draft', () => {
  test('with another cap or window moves the returns on either side of it, and stores nothing', async () => {
    const shop = await stack.shop();
    const back = async (price, age = 2, fields = {}) =>
      shop.bringBack(await shop.sell({ lines: priced(price), placed_at: daysAgo(age) }), fields);
    const [, , rejected] = await Promise.all([
      back(9000, 20),
      back(16_000).then((aCase) => shop.decide(aCase)),
      back(19_000, 2, { location_id: 'utrecht' }).then((aCase) => reject(shop, aCase)),
      back(18_000).then((aCase) => shop.decide(aCase, 'approve', { amount_minor: 15_000 })),
      back(25_000),
      back(7000, 40).then((aCase) => reject(shop, aCase)),
    ]);
    const before = await tenantRows(stack.db, shop.id);

    const report = await backtest(shop, { returns: { cap_minor: 20_000, hold_ttl: '1h' } });
    expect(report.total).toEqual({
      decisions: 6,
      changed: 3,
      cost_before_minor: 9000 + 16_000 + 15_000 + 25_000,
      difference_minor: 19_000 + 3000,
      automatic_difference_minor: 16_000 + 19_000 + 18_000,
      approvals_saved: 3,
      approvals_added: 0,
    });
    expect(report.by_location).toMatchObject([
      { location_id: 'utrecht', changed: 1, difference_minor: 19_000 },
      { location_id: 'amsterdam', changed: 2, difference_minor: 3000 },
    ]);
    expect(report.examples[0]).toMatchObject({
      case_id: rejected.id,
      rule: 'returns.cap_minor',
      before: { route: 'approval', reasons: ['over_cap'] },
      after: { route: 'automatic', amount_minor: 19_000 },
      person_allowed_minor: 0,
    });
    expect(report.not_replayed).toEqual(['returns.hold_ttl']);

    expect(await byRule(shop, { returns: { window_days: 45, cap_minor: 17_000 } })).toEqual({
      'returns.window_days': [1, 7000, 1, 0],
      'returns.cap_minor': [1, 0, 1, 0],
    });
    const stricter = await backtest(shop, { returns: { window_days: 14 } });
    expect(stricter.total).toMatchObject({ changed: 1, automatic_difference_minor: -9000, approvals_added: 1 });
    expect(codesOf(stricter)).toEqual(['person_not_asked']);
    const { decisions, audit_log, policies: versions, model_calls, remedies } = before;
    expect(await tenantRows(stack.db, shop.id)).toMatchObject({
      decisions,
      audit_log,
      policies: versions,
      model_calls,
      remedies,
    });

    await shop.patchPolicy({ returns: { window_days: 45 } });
    expect(codesOf(await backtest(shop))).toEqual(['earlier_version']);
  });

  test("saves no approval in an agent's case, whose money counts towards no rolling limit", async () => {
    const shop = await stack.shop('sallie');
    const agent = { ...(await requireStaff(stack.db, shop.id, 'associate')), is_agent: true };
    for (const price of [9000, 16_000]) {
      const request = returnRequest.parse(shop.returnBody(await shop.sell({ lines: priced(price) })));
      await shop.decide(await shop.read({ id: await openReturn(stack.services, agent, request) }));
    }
    await shop.bringBack(await shop.sell({ lines: priced(5000) }));

    expect((await backtest(shop)).total).toMatchObject({ decisions: 3, changed: 0 });
    expect(await byRule(shop, { returns: { cap_minor: 20_000 } })).toEqual({});
    expect(await byRule(shop, { payments: { staff_limit: { amount_minor: 10_000, per: '1h' } } })).toEqual({});
    expect(await byRule(shop, { returns: { cap_minor: 0 } })).toEqual({ 'returns.cap_minor': [1, 0, 0, 1] });
  });

  test("that would have paid a rejected return counts it against the order's next one", async () => {
    const shop = await stack.shop();
    const order = await shop.sell({ lines: priced(16_000, 6000) });
    await reject(shop, await shop.bringBack(order, item(1)));
    await shop.bringBack(order, item(2));

    expect(await byRule(shop, { returns: { cap_minor: 20_000 } })).toEqual({
      'returns.cap_minor': [1, 16_000, 1, 0],
      'earlier decisions': [1, 0, 0, 1],
    });
    expect(await byRule(shop, { returns: { cap_minor: 22_000 } })).toEqual({ 'returns.cap_minor': [1, 16_000, 1, 0] });
  });

  test.each([
    ['approve', { amount_minor: 12_000 }],
    ['reject', {}],
  ])('with a higher cap does not pay for a worn parcel that ended in "%s" %o', async (decision, fields) => {
    const shop = await openWebshop(stack);
    const order = await shop.order({ lines: priced(16_000) });
    const accepted = await shop.decide(await shop.announce(order));
    await shop.decide(await shop.receive(accepted, [{ ...allOf(order)[0], condition: 'worn' }]), decision, fields);

    expect(await byRule(shop, { returns: { cap_minor: 20_000 } })).toEqual({ 'returns.cap_minor': [1, 0, 1, 0] });
  });

  test('with rolling limits that were never on works them out, also for a customer whose id has gone', async () => {
    const shop = await stack.shop();
    const first = await shop.sell({ lines: priced(6000) });
    const more = (price) => shop.sell({ lines: priced(price), customer_id: first.customer_id });
    const old = await shop.bringBack(first);
    await shop.bringBack(await more(7000));
    await shop.bringBack(await more(2000), {}, 'supervisor');
    await shop.bringBack(await shop.sell({ lines: priced(5000) }));
    await stack
      .db('decisions')
      .where({ case_id: old.id })
      .update({ at: daysAgo(5) });
    await stack.db('cases').where({ tenant_id: shop.id }).update({ customer_id: null });

    const held = async (who, amount_minor, per, period) => {
      const { examples } = await backtest(shop, { payments: { [`${who}_limit`]: { amount_minor, per } } }, period);
      return examples.map(({ after }) => after.amount_minor);
    };
    // What is held for a person no longer counts, so the 20.00 after the 70.00 passes.
    expect(await held('customer', 10_000, '7d')).toEqual([7000]);
    expect(await held('customer', 10_000, '7d', { since: '1d' })).toEqual([7000]);
    expect(await held('customer', 10_000, '3d')).toEqual([]);
    expect(await held('staff', 10_000, '3d')).toEqual([5000]);
    expect((await backtest(shop, {}, { until: daysAgo(3).slice(0, 10) })).total.decisions).toBe(1);
  });

  test('with another window changes what the support agent offers and refuses', async () => {
    const shop = await stack.shop('harborline');
    await Promise.all([askForRefund(shop, { age: 40, price: 8000 }), askForRefund(shop, { age: 20, price: 3000 })]);

    const wider = await backtest(shop, { returns: { window_days: 60 } });
    expect(wider.examples).toMatchObject([{ before: { verdict: 'refused' }, difference_minor: 8000 }]);
    expect(codesOf(wider)).toEqual(['consent']);
    expect(await byRule(shop, { returns: { window_days: 10 } })).toEqual({ 'returns.window_days': [1, 0, 0, 1] });
    expect(await byRule(shop, { returns: { cap_minor: 2000 } })).toEqual({ 'returns.cap_minor': [1, 0, 0, 1] });
  });

  test('with another band or tolerance moves the credits for delays, and a complaint that follows one', async () => {
    const shop = await stack.shop('zipcart');
    const store = await openComplaints(shop);
    // 4, 12, 25 and 25 minutes late: on time, ₹25, ₹60 and ₹60.
    const [slight, , approved, refused] = await Promise.all(
      [19, 27, 40, 40].map((minutes) => deliver(shop, minutes, { location_id: store.location_id })),
    );
    await Promise.all([shop.decide(approved.aCase), reject(shop, refused.aCase)]);
    await store.complain(slight.order, 'very late');
    await store.batch();

    const rules = { goodwill_band: '{"band": "FLAT", "amount_minor": minutes_late * 300}' };
    expect(await byRule(shop, { rules })).toEqual({ 'rules.goodwill_band': [3, 1100 + 1500, 0, 0] });
    const patient = { late_orders: { tolerance: '15m' } };
    expect(await byRule(shop, patient)).toEqual({ 'late_orders.tolerance': [1, -2500, 1, 0] });
    expect(await byRule(shop, { locations: { elsewhere: patient } })).toEqual({});
    expect(await byRule(shop, { locations: { [store.location_id]: patient } })).toEqual(await byRule(shop, patient));

    // Credited for its delay, the order would not have been given ₹40 for the complaint too.
    expect(await byRule(shop, { rules, late_orders: { tolerance: '2m' } })).toMatchObject({
      'late_orders.tolerance + rules.goodwill_band': [1, 1200, 0, 1],
      'earlier decisions': [1, -4000, 0, 0],
    });
    const broken = await backtest(shop, { rules: { goodwill_band: '{"band": "X", "amount_minor": 20001}' } });
    expect(broken.unknowns).toContainEqual(expect.objectContaining({ code: 'rule_failed', decisions: 3 }));
  });

  test('with another price gate moves who pays for a substitute', async () => {
    const shop = await openDarkStore(stack);
    await Promise.all(
      [10_800, 12_000, 14_000].map(async (price_minor) => {
        const [missing] = await shop.shelve([{ price_minor }]);
        const asked = await shop.pickFail(await shop.order(missing));
        if (asked.waiting_for === 'customer') await shop.reply(asked, '1');
      }),
    );
    const under = async (swap_price_gate) =>
      (await backtest(shop, { rules: { swap_price_gate } })).examples.map((e) => [e.after.verdict, e.difference_minor]);

    expect(await under('"ABSORB"')).toEqual([
      ['swap, the shop pays more', 2000],
      ['offer a substitute', 0],
    ]);
    expect(await under('price_delta_minor <= 1000 ? "ALLOW" : "REJECT"')).toEqual([
      ['skip and refund', 10_000],
      ['swap, the customer pays more', -800],
    ]);
  });

  test('with another ladder prices a markdown once, however many nights it stands', async () => {
    const shop = await stack.shop('zipcart');
    const store = await openShelves(shop);
    // ₹2,000 of each, at 30% on both nights; and stock that is far from its date.
    const lines = [line({ expiry_date: dated(3) }), line({ expiry_date: dated(30) })];
    await store.sweep([...lines, line()]);
    await shop.decide(await store.sweep(lines));
    await store.sweep(lines, dated(1));
    const within = (days_left, step) => ({
      rules: {
        markdown_ladder: `days_to_expiry <= ${days_left} ? {"band": "B", ${step}} : {"band": "OK", "action": "MONITOR", "markdown_pct": 0}`,
      },
    });

    expect((await backtest(shop)).total).toMatchObject({ decisions: 4, changed: 0, cost_before_minor: 60_000 });
    expect(await byRule(shop, within(3, '"action": "MARKDOWN", "markdown_pct": 40'))).toEqual({
      'rules.markdown_ladder': [1, 20_000, 0, 0],
    });
    expect(await byRule(shop, within(3, '"action": "PULL_FROM_SALE", "markdown_pct": 0'))).toEqual({
      'rules.markdown_ladder': [1, 140_000, 0, 0],
    });
    const a_night_later = await backtest(shop, within(2, '"action": "MARKDOWN", "markdown_pct": 30'));
    expect(a_night_later.total).toMatchObject({ changed: 2, difference_minor: 0 });
    expect(await byRule(shop, { sweep: { max_markdown_pct: 25 } })).toMatchObject({
      'sweep.max_markdown_pct': [1, -10_000, 0, 0],
    });
  });

  test("with other issue rules moves the remedies, within each order's goodwill limit", async () => {
    const shop = await stack.shop('zipcart');
    const store = await openComplaints(shop);
    const order = await store.sell({ lines: [MILK, EGGS] });
    await store.complain(order, 'milk missing');
    await store.complain(order, 'eggs are broken');
    await store.issue('ghee missing', { lines: [GHEE] });
    await store.batch();

    const refund_cap = '{"amount_minor": min(affected_value_minor, 8500), "review": false}';
    expect(await byRule(shop, { rules: { refund_cap } })).toEqual({ 'rules.refund_cap': [2, -500 - 61_500, 1, 0] });
    expect(await byRule(shop, { issues: { high_value_minor: 8500 } })).toEqual({
      'issues.high_value_minor': [1, 0, 0, 1],
    });

    const credit = { without_evidence: 'GOODWILL_CREDIT' };
    const { examples } = await backtest(shop, {
      issues: { resolutions: { MISSING_ITEM: credit, DAMAGED: credit } },
      payments: { goodwill_limit_minor: 10_000 },
    });
    const given = examples.filter(({ order_id }) => order_id === order.id).map(({ after }) => after.amount_minor);
    expect(given.toSorted((a, b) => b - a)).toEqual([8000, 2000]);
  });

  test('is read in pages that leave the connection free, and its progress is streamed', async () => {
    const shop = await stack.shop();
    await shop.bringBack(await shop.sell());
    await stack.db.raw(
      `insert into decisions (tenant_id, type, matter, case_id, at, facts, outcome)
       select tenant_id, type, n, case_id, at, facts, outcome from decisions, generate_series(1, 1200) n where tenant_id = ?`,
      [shop.id],
    );
    const response = await fetch(stack.url + ROUTE, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${shop.keys.admin}`,
        'content-type': 'application/json',
        accept: 'application/x-ndjson',
      },
      body: JSON.stringify({ patch: { returns: { cap_minor: 0 } } }),
    });
    const events = (await response.text())
      .trim()
      .split('\n')
      .map((each) => JSON.parse(each));
    expect(events.slice(0, -1)).toEqual([0, 500, 1000, 1201].map((done) => ({ progress: { done, total: 1201 } })));
    expect(events.at(-1).report.total).toMatchObject({ changed: 1201, approvals_added: 1201 });
    expect(events.at(-1).report.examples).toHaveLength(3);

    // A run that held the only connection would leave this query waiting for ever.
    const db = openDatabase(stack.database_url, { pool_size: 1 });
    const tenant = await loadTenant(db, shop.id);
    for await (const _ of runBacktest(db, tenant, tenant.policy, { since: '90d' })) await db.raw('select 1');
    await db.destroy();
  });

  test('or a period that is wrong is refused by its field', async () => {
    const shop = await stack.shop();
    for (const [field, body] of [
      ['returns.cap_minor', { patch: { returns: { cap_minor: 'lots' } } }],
      ['rules.refund_cap', { patch: { rules: { refund_cap: '1 +' } } }],
      ['currency', { patch: { currency: 'USD' } }],
      ['since', { since: 'a while' }],
      ['since', { since: '2026-03-02', until: '2026-03-01' }],
    ]) {
      expect(await shop.send('admin', 'POST', ROUTE, body)).toMatchObject({
        status: 422,
        body: { errors: [{ field }] },
      });
    }
  });
});
