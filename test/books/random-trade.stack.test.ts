import { expect, test } from 'vitest';
import { takeRefundNews } from '../../activities/core/payments/refund-news.ts';
import { verifyLedger } from '../../activities/services/books/verify.ts';
import { sum } from '../../policy/money.ts';
import { orderTotal, pricedAsSold, shippingPaid } from '../../policy/orders/paid-lines.ts';
import { dice } from '../crash/dice.ts';
import { LONG } from '../support/effort.ts';
import { useProvider } from '../support/payment-provider.ts';
import { pendingApproval } from '../support/shop.ts';
import { useStack } from '../support/stack.ts';
import { byAccount, notesOf, product, readAll } from './helpers.ts';

const provider = await useProvider();
const stack = await useStack({ adjust: provider.adjust });
const shop = await stack.shop('sallie', { policy: { returns: { cap_minor: 10_000_000 } } });
const total = (rows, field = 'amount_minor') => sum(rows.map((row) => row[field]));

function randomSale(roll) {
  const offer_id = roll.chance(0.3) ? 'offer' : null;
  const goods = Array.from({ length: roll.between(1, 3) }, () => ({
    qty: roll.between(1, 2),
    unit_price_minor: roll.between(700, 9000),
    discount_minor: roll.chance(0.3) ? roll.between(1, 300) : 0,
    tax_rate_pct: roll.oneOf([21, 9]),
    offer_id,
  }));
  const extras = [
    { kind: 'tip', unit_price_minor: 200 },
    { kind: 'deposit', unit_price_minor: -150 },
  ].filter(() => roll.chance(0.2));
  const fields = {
    lines: [...goods, ...extras],
    discount_minor: roll.between(0, 200),
    ...(roll.chance(0.4) && { channel: 'online', shipping_minor: 495, shipping_tax_rate_pct: 21 }),
  };
  const due = orderTotal(shop.orderBody(fields));
  const by_card = roll.oneOf([due, due, 0, Math.floor(due / 2)]);
  const in_cash = Math.round((due - by_card) / 5) * 5;
  const card = provider.card(by_card, ...(roll.chance(0.2) ? ['refuse'] : []));
  return {
    ...fields,
    rounding_minor: in_cash + by_card - due,
    payments: [card, { method: 'cash', amount_minor: in_cash }].filter(({ amount_minor }) => amount_minor > 0),
  };
}

/** Does what staff must until the case closes. */
async function seeThrough(aCase, roll, trade) {
  for (;;) {
    const tenders = (of) => of.remedies.flatMap((remedy) => remedy.tenders.map(({ status }) => status));
    const needsStaff = (of) =>
      pendingApproval(of) ||
      of.waiting_for === 'collection' ||
      tenders(of).some((status) => ['failed', 'awaiting_person'].includes(status));
    aCase = await shop.until(
      aCase,
      (now) =>
        now.status === 'closed' || (now.status === 'waiting' && needsStaff(now) && !tenders(now).includes('created')),
    );
    if (aCase.status === 'closed') return aCase;
    if (pendingApproval(aCase)) {
      trade.is_whole = false;
      await shop.decide(aCase, 'approve', {
        amount_minor: Math.ceil(pendingApproval(aCase).amount_minor / 2),
        customer_note: 'Worn',
      });
    } else if (aCase.waiting_for === 'collection')
      await shop.event(aCase, 'collected', { payment: { method: 'other' } });
    else if (tenders(aCase).includes('failed'))
      await shop.event(aCase, 'pay_another_way', { way: roll.oneOf(['original', 'store_credit']) }, 'supervisor');
    else await shop.event(aCase, 'paid_out');
  }
}

async function failLate(aCase, trade) {
  const attempt = await stack
    .db('payment_attempts')
    .where({ case_id: aCase.id, paid_by: 'acquirer', status: 'settled' })
    .first();
  if (!attempt) return;
  const { id: key, provider_ref, amount_minor } = attempt;
  trade.failed_minor += amount_minor;
  await takeRefundNews(stack.db, shop.id, 'acquirer', {
    key,
    provider_ref,
    amount_minor,
    payment_refs: [],
    currency: 'EUR',
    status: 'failed',
  });
  await shop.until(aCase, ({ status }) => status === 'waiting');
}

/** Every unit comes back in turn, and so does whatever it is exchanged for. */
async function trading(roll) {
  const order = await shop.sell(randomSale(roll));
  const trade = { order, is_whole: true, failed_minor: 0, codes: new Set() };
  const units = order.lines
    .filter(({ kind }) => !kind)
    .flatMap(({ sku, qty }) => Array.from({ length: qty }, () => sku));
  for (const sku of units) {
    const resolution =
      sku.startsWith('SKU-') && sku.length > 6 ? 'refund' : roll.weighted({ refund: 6, store_credit: 2, exchange: 2 });
    const exchange_sku =
      resolution === 'exchange'
        ? await product(shop, { price_minor: roll.between(700, 9000), tax_rate_pct: roll.oneOf([21, 9]) }, 1)
        : null;
    const condition = !exchange_sku && roll.chance(0.1) ? 'worn' : 'unworn';
    let aCase = await seeThrough(
      await shop.bringBack(order, { resolution, condition, items: [{ sku, qty: 1, exchange_sku }] }),
      roll,
      trade,
    );
    if (roll.chance(0.15)) await failLate(aCase, trade);
    aCase = await seeThrough(aCase, roll, trade);
    if (exchange_sku) units.push(exchange_sku);
    for (const { credit_account_id } of aCase.remedies.flatMap(({ tenders }) => tenders))
      if (credit_account_id) trade.codes.add(credit_account_id);
  }
  for (const code of trade.codes as Set<string>) {
    const post = (what, body) =>
      shop.call('supervisor', 'POST', `/v1/credit-accounts/${code}/${what}`, { spend_id: 's', ...body });
    await post('spend', {
      amount_minor: roll.between(1, (await shop.get(`/v1/credit-accounts/${code}`)).balance_minor),
    });
    if (roll.chance(0.3)) await post('spend-reversal');
  }
  return trade;
}

test('the books of random sales, returns, exchanges, failures and spends agree', { timeout: 600_000 }, async () => {
  const trades = [];
  for (let round = 0; round < (LONG ? 20 : 2); round++)
    trades.push(...(await Promise.all(Array.from({ length: 8 }, (_, n) => trading(dice(19).fork(`${round} ${n}`))))));
  const [journal, refunds] = [await readAll(shop, '/v1/journal', 37), await readAll(shop, '/v1/refunds', 11)];

  for (const id of new Set(journal.map(({ entry_id }) => entry_id))) {
    const lines = journal.filter(({ entry_id }) => entry_id === id);
    expect(total(lines, 'debit_minor')).toBe(total(lines, 'credit_minor'));
  }
  for (const { order, is_whole, failed_minor } of trades) {
    const accounts = byAccount(journal.filter(({ order_id }) => order_id === order.id));
    const [notes, balance] = [await notesOf(shop, order), await shop.balance(order)];
    expect(accounts.refunds_payable).toBeUndefined();
    expect([total(notes, 'total_minor'), total(refunds.filter(({ order_id }) => order_id === order.id))]).toEqual([
      balance.refunded_minor,
      balance.refunded_minor,
    ]);
    const card = order.payments.find(({ method }) => method === 'card');
    expect(0 - (accounts.card ?? 0)).toBe((card ? sum(provider.paid(card)) : 0) - failed_minor);
    expect(0 - (accounts.cash ?? 0)).toBeLessThanOrEqual(
      total(order.payments.filter(({ method }) => method === 'cash')),
    );

    // What the till charged for each line, before an offer's price is shared. The tax in it is worked out here.
    const as_rung_up = pricedAsSold({ ...order, lines: order.lines.map((line) => ({ ...line, offer_id: null })) });
    const prices = [...as_rung_up, { paid_minor: shippingPaid(order), tax_rate_pct: 21 }];
    const charged = sum(
      prices.map(({ kind, paid_minor, tax_rate_pct: rate = 21 }) =>
        kind === 'tip' ? 0 : Math.round((paid_minor * rate) / (100 + rate)),
      ),
    );
    const tip = total(
      order.lines.filter(({ kind }) => kind === 'tip'),
      'unit_price_minor',
    );
    expect(accounts.tax).toBeLessThanOrEqual(charged);
    expect(is_whole ? [charged - accounts.tax, balance.refundable_minor - tip] : [0, 0]).toEqual([0, 0]);
  }
  expect(-Number(byAccount(journal).store_credit)).toBe((await shop.get('/v1/credit-liability')).total_minor);
  expect((await verifyLedger(stack.db, shop.id)).findings).toEqual([]);
  expect([...new Set(journal.map(({ description }) => description))]).toEqual(
    expect.arrayContaining(['Refund', 'Refund failed', 'Exchange', 'Credit spent']),
  );
});
