import { describe, expect, test } from 'vitest';
import { verifyLedger } from '../../activities/services/books/verify.ts';
import { pendingApproval, settledMinor } from '../support/shop.ts';
import { useStack } from '../support/stack.ts';
import { notesOf } from './helpers.ts';

const stack = await useStack();
const line = (sku, unit_price_minor, fields = {}) => ({ sku, unit_price_minor, offer_id: 'offer', ...fields });
const at = (rate_pct, net_minor, tax_minor) => ({ rate_pct, net_minor, tax_minor });

describe.concurrent('an offer with two rates gives back the tax as it was charged', () => {
  test.each([
    [
      'on top of prices that need no sharing',
      [
        line('BOOK', 2000, { tax_minor: 180, tax_rate_pct: 9 }),
        line('SHOE', 8000, { tax_minor: 1680, tax_rate_pct: 21 }),
      ],
      [[at(9, 2000, 180)], [at(21, 8000, 1680)]],
    ],
    [
      // 20.00 holds 1.65 at 9%, and a third of each goes to the sock.
      'in the price that a free gift shares',
      [line('SOCK', 0, { list_price_minor: 1000, tax_rate_pct: 21 }), line('BOOK', 2000, { tax_rate_pct: 9 })],
      [[at(9, 612, 55)], [at(9, 1223, 110)]],
    ],
    [
      // 71.40 in equal halves: the book has its own 10.90, and 24.80 of the shoe's 60.50.
      'in a bundle whose discount stands on one line',
      [line('BOOK', 6050, { discount_minor: 4960, tax_rate_pct: 9 }), line('SHOE', 6050, { tax_rate_pct: 21 })],
      [[at(21, 2050, 430), at(9, 1000, 90)], [at(21, 2950, 620)]],
    ],
  ])('%s', async (_how, lines, taxes) => {
    const shop = await stack.shop();
    const order = await shop.sell({ lines });
    for (const { sku } of lines) await shop.bringBack(order, { items: [{ sku, qty: 1 }] });
    expect((await notesOf(shop, order)).map((note) => note.taxes)).toEqual(taxes);
    expect((await verifyLedger(stack.db, shop.id)).findings).toEqual([]);
  });
});

test.concurrent('free goods that are no product take the price of their twin, or go to a supervisor', async () => {
  const shop = await stack.shop();
  const bringBack = async (free) =>
    shop.bringBack(await shop.sell({ lines: [line('X', 5000, { qty: 2 }), line(free, 0)] }), {
      items: [{ sku: 'X', qty: 2, line_id: '1' }],
    });
  expect(settledMinor(await bringBack('X'))).toBe(6667);
  expect(pendingApproval(await bringBack('Y')).reasons).toEqual(['unpriced_offer']);
});

test.concurrent('finance cannot read the code of a credit, and a spend that was put back cannot seem to pay again', async () => {
  const shop = await stack.shop();
  const credited = await shop.bringBack(await shop.sell(), { resolution: 'store_credit' });
  expect((await shop.send('finance', 'GET', `/v1/cases/${credited.id}`)).status).toBe(403);

  const url = `/v1/credit-accounts/${credited.remedies[0].tenders[0].credit_account_id}`;
  const spend = () => shop.send('supervisor', 'POST', `${url}/spend`, { spend_id: 's', amount_minor: 100 });
  await spend();
  await shop.call('supervisor', 'POST', `${url}/spend-reversal`, { spend_id: 's' });
  expect((await spend()).status).toBe(409);
});
