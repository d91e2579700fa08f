import { setTimeout } from 'node:timers/promises';
import { attend } from './attend.ts';
import { settleClaim, supplied } from './supplier.ts';
import { attendAll, bringBack } from './till.ts';
import { waitFor } from './wait.ts';

/**
 * One lot is recalled. Of its five buyers, one has returned it already, two bring it to a till while their refunds are
 * being approved and paid, and one's sale is stored late. A sixth has another lot.
 */
export async function productRecall(run, id, roll) {
  const shop = run.shops.sallie;
  const line = { sku: `UNSAFE-${id}`, name: 'Clog', tax_rate_pct: 21, unit_price_minor: roll.between(3000, 9000) };
  const supplier = await supplied(run, shop, id, roll, line, { amsterdam: 9 });
  const sell = (number, batch_id = 'L1') =>
    shop.sell(`${id}-${number}`, [roll.fork(number).weighted({ card: 90, cash: 10 })], {
      lines: [
        { ...line, batch_id },
        { sku: 'BOOTS', name: 'Boots', unit_price_minor: 20_000 },
      ],
    });
  const atTill = (order, after_ms = 0) =>
    attendAll(run, shop, [setTimeout(after_ms).then(() => bringBack(shop, order, order.id, line))]);

  const [buyers] = await Promise.all([Promise.all([1, 2, 3, 4].map((number) => sell(number))), sell(6, 'L2')]);
  for (const order of buyers) order.claimed[line.sku] = 1;
  await atTill(buyers[0]);
  run.diary.stock.get(line.sku).received++;

  const request = { recall_id: id, sku: line.sku, batch_id: 'L1', reason: 'The heel may come off' };
  const opened = await shop.post('anna', '/v1/recalls', request);
  const entry = { case_id: opened.id, sku: line.sku, order_ids: buyers.map((order) => order.id) };
  run.diary.recalls.push(entry);
  const stopped = await attend(run, shop, opened, { until: ({ state }) => state.stopped_at !== null });
  if (stopped.state.stopped_at === null) return;

  const rivals = [atTill(buyers[1], roll.between(0, 150)), atTill(buyers[2], roll.between(0, 2500))];
  const late = sell(5).then((order) => {
    order.claimed[line.sku] = 1;
    entry.order_ids.push(order.id);
  });
  let counted = false;
  async function floor(now) {
    if (now.waiting_for !== 'staff' || counted) return false;
    await late;
    const qty = roll.between(1, 6);
    counted = Boolean(await shop.event('associate', now, 'count', 'pulled', { location_id: 'amsterdam', qty }));
    if (counted) run.diary.pulled.push({ case_id: now.id, sku: line.sku, qty });
    return counted;
  }
  await Promise.all([attend(run, shop, stopped, { customer: floor }), late, ...rivals]);
  // One whose refunds nobody decides must still find the late sale.
  await waitFor(run, async () => (await shop.call('anna', 'GET', `/v1/recalls/${opened.id}`)).sales >= 5);
  const { state } = await attend(run, shop, await shop.follow(opened.id), { customer: floor });
  if (!state.supplier_claim_id) return;

  // A change reaches the claim a moment after the recall, and one that is settled before then stays as it was.
  const claimed_minor = (state.claimed.refunded_qty + state.claimed.pulled_qty) * supplier.credit_each_minor;
  await waitFor(run, async () => (await shop.follow(state.supplier_claim_id)).state.claimed_minor >= claimed_minor);
  await settleClaim(run, shop, supplier, state.supplier_claim_id, roll);
}
