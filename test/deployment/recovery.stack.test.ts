import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../../activities/db/database.ts';
import { verifyLedger } from '../../activities/services/books/verify.ts';
import { watchCases } from '../../clients/background/watchdog.ts';
import { findPostgres } from '../../workers/embedded/postgres-binaries.ts';
import { startTemporal } from '../../workers/embedded/temporal.ts';
import { createLog } from '../../workers/log.ts';
import { PACKED, placeOrder } from '../support/dark-store.ts';
import { createDatabase, useDatabase } from '../support/database.ts';
import { eventually } from '../support/eventually.ts';
import { useProvider } from '../support/payment-provider.ts';
import { makegood } from '../support/processes.ts';
import { openShop, pendingApproval, settledMinor } from '../support/shop.ts';
import { useStack } from '../support/stack.ts';
import { KETTLE, openDesk } from '../workflows/conversations/desk.ts';
import { openStore as openIssueStore } from '../workflows/issues/store.ts';
import { openDarkStore } from '../workflows/substitutions/shelves.ts';
import { line, openStore as openSweepStore } from '../workflows/sweeps/exports.ts';

const log = createLog('warn');
const folder = await mkdtemp(join(tmpdir(), 'makegood-recovery-'));
afterAll(() => rm(folder, { recursive: true }));
const { bin } = await findPostgres(log);
const postgresTool = (name, ...args) => promisify(execFile)(join(bin, name), args);

// This provider has forgotten every key, so whatever is sent twice is paid twice.
const provider = await useProvider();
const [first_database, second_database] = [await useDatabase(), await useDatabase()];

/** As the connectors to payment providers do, it shows a payment's refunds before any is sent. */
function adjust(dependencies) {
  const adjusted = provider.adjust(dependencies);
  const [acquirer] = adjusted.connectors.payments();
  acquirer.refundsOfPayment = async (request) => [await acquirer.findRefund(request)].filter(Boolean);
  return adjusted;
}

/** One run of the product. The shop's tills reach whichever run is the latest. */
async function run(tills, options) {
  let stop;
  const stack = await useStack({ ...options, adjust, atEnd: (stopAll) => (stop = stopAll) });
  let stopped;
  stack.stop = () => (stopped ??= stop());
  onTestFinished(stack.stop);
  Object.assign(tills, { db: stack.db, url: stack.url });
  return stack;
}

const sellFor = (shop, payment) =>
  shop.sell({ lines: [{ unit_price_minor: payment.amount_minor }], payments: [payment] });
const closed = (shop, aCase) => shop.until(aCase, ({ status }) => status === 'closed');

/** A case of each other kind, waiting for a supervisor. */
const OTHER_KINDS = [
  async function conversation(tills) {
    const desk = await openDesk(tills);
    const order = await desk.order({ lines: [{ ...KETTLE, unit_price_minor: 65_000 }] });
    return [desk, await desk.say(await desk.chat(order, 'The kettle is broken, I want a refund'), 'yes')];
  },
  async function lateOrder(tills) {
    const shop = await tills.shop('zipcart');
    return [shop, await (await placeOrder(shop, 40)).report(PACKED)];
  },
  async function substitution(tills) {
    const shop = await openDarkStore(tills);
    const [milk] = await shop.shelve([{ price_minor: 12_000 }]);
    return [shop, await shop.reply(await shop.pickFail(await shop.order(milk)), '1')];
  },
  async function sweep(tills) {
    const shop = await tills.shop('zipcart');
    return [shop, await (await openSweepStore(shop)).sweep([line()])];
  },
  async function issueBatch(tills) {
    const shop = await tills.shop('zipcart');
    const store = await openIssueStore(shop);
    await store.issue('milk missing');
    return [shop, await store.batch()];
  },
];

/** What a restart must not repeat. */
const effects = (db, case_ids) =>
  Promise.all(
    ['remedies', 'approvals', 'messages', 'payment_attempts'].map((table) =>
      db(table).whereIn('case_id', case_ids).orderBy('id').pluck('id'),
    ),
  );

test('when Temporal loses its history, open cases restart from Postgres and nothing is paid again', async () => {
  const tills = { shop: (like, options) => openShop(tills, like, options) };
  const [before, empty] = await Promise.all([
    run(tills, { database: first_database, batches: true }),
    startTemporal({ data_dir: folder, log, port: 0 }),
  ]);
  onTestFinished(() => empty.stop());
  const shop = await openShop(tills, 'sallie');
  const cards = [provider.card(5000), provider.card(6000, 'leave pending'), provider.card(18_000)];
  const [paid, pending, undecided] = await Promise.all(
    cards.map(async (card) => shop.bringBack(await sellFor(shop, card))),
  );
  await closed(shop, paid);
  await shop.until(
    pending,
    ({ status, remedies }) => status === 'waiting' && remedies[0].tenders[0].status === 'pending',
  );
  const others = await Promise.all(OTHER_KINDS.map((open) => open(tills)));
  await before.stop();
  const waiting_ids = [undecided.id, ...others.map(([, { id }]) => id)];
  const effects_before = await effects(before.db, waiting_ids);

  const after = await run(tills, { database: first_database, address: empty.address, batches: true });
  provider.finishPending(cards[1], 'settled');
  await watchCases(after.services, { every: '1ms' });
  expect(settledMinor(await closed(shop, pending))).toBe(6000);

  // Nobody has touched these, and their timers run again.
  const restarted = ({ status, timeline }) =>
    status === 'waiting' && timeline.some(({ summary }) => summary.startsWith('Restarted'));
  const waiting = [[shop, undecided], ...others];
  for (const [its_shop, aCase] of waiting) {
    await its_shop.until(aCase, restarted);
    const approvals = aCase.approvals.map(({ id, status, deadline_at }) => ({ id, status, deadline_at }));
    expect(approvals).toContainEqual(expect.objectContaining({ status: 'pending' }));
    expect(await its_shop.read(aCase)).toMatchObject({ status: 'waiting', attention: aCase.attention, approvals });
    expect((await after.services.temporal.workflow.getHandle(aCase.id).describe()).status.name).toBe('RUNNING');
  }
  expect(await effects(after.db, waiting_ids)).toEqual(effects_before);

  const decided = await Promise.all(waiting.map(([its_shop, aCase]) => its_shop.decide(aCase)));
  expect(decided.map(pendingApproval)).toEqual(waiting.map(() => undefined));
  await eventually(
    () => after.db('remedies').whereNotIn('status', ['settled', 'released']).select('id', 'status'),
    (unsettled) => unsettled.length === 0,
  );
  await closed(shop, undecided);
  expect(cards.map(provider.paid)).toEqual([[5000], [6000], [18_000]]);
  for (const [{ id }] of waiting) expect((await verifyLedger(after.db, id)).findings).toEqual([]);
}, 120_000);

test('when Postgres goes back to a backup, recover ends the workflows that are ahead and nothing is paid again', async () => {
  const tills = {};
  const before = await run(tills, { database: second_database });
  const shop = await openShop(tills, 'sallie');
  const cards = [provider.card(18_000, 'leave pending'), provider.card(5000)];
  const undecided = await shop.bringBack(await sellFor(shop, cards[0]));
  const in_cash = await shop.bringBack(await sellFor(shop, { method: 'cash', amount_minor: 4000 }));
  const later = shop.returnBody(await sellFor(shop, cards[1]));
  const sendLater = () => shop.call('associate', 'POST', '/v1/returns?wait=45', later);

  const backup = join(folder, 'makegood.dump');
  await postgresTool('pg_dump', '--format=custom', `--file=${backup}`, second_database.url);
  const [, sent_later] = await Promise.all([shop.decide(undecided), sendLater()]);
  // A case closes in Postgres a moment before its workflow ends.
  await before.services.temporal.workflow.getHandle(sent_later.id).result();
  await shop.until(undecided, ({ remedies }) => remedies[0].tenders[0]?.status === 'pending');
  await before.stop();
  provider.finishPending(cards[0], 'settled');

  const url = await createDatabase();
  await postgresTool('pg_restore', '--no-owner', '--single-transaction', `--dbname=${url}`, backup);
  const { stdout } = await makegood(['recover'], {
    DATABASE_URL: url,
    TEMPORAL_ADDRESS: before.address,
    TEMPORAL_TASK_QUEUE: before.services.task_queues.live.replace(/-live$/, ''),
  });
  expect(stdout).toMatch(/^Workflows ended: 3\. Open cases that restart .*: 2\./);
  expect(stdout).toContain(`${in_cash.id}  cash  4000`);

  const db = openDatabase(url);
  onTestFinished(() => db.destroy());
  await run(tills, { database: { db, url } });
  expect(await shop.read(undecided)).toMatchObject({ waiting_for: 'approval', remedies: [{ status: 'reserved' }] });
  const again = [await shop.decide(undecided), await sendLater(), await shop.event(in_cash, 'paid_out')];
  expect((await Promise.all(again.map((aCase) => closed(shop, aCase)))).map(settledMinor)).toEqual([
    18_000, 5000, 4000,
  ]);
  expect(cards.map(provider.paid)).toEqual([[18_000], [5000]]);
  expect((await verifyLedger(db, shop.id)).findings).toEqual([]);
});
