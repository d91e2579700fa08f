import { entryIdFor } from '../../../activities/kinds/issues/record/intake.ts';
import { orderInput } from '../../../policy/contracts/retail.ts';
import { EGGS, MILK, minutesAgo } from './store.ts';

/** Many orders, stored without the API for speed. `describe` gives each its `picker_id` and any issue's `text`. */
export async function seedOrders({ db }, shop, { location_id }, count, describe) {
  const [tenant_id, placed_at, received_at] = [shop.id, minutesAgo(90), new Date()];
  const rows = { customers: [], orders: [], order_progress: [], issues: [] };
  for (let number = 0; number < count; number++) {
    const { picker_id, text } = describe(number);
    const id = `${location_id}-${number}`;
    const document = orderInput.parse(shop.orderBody({ location_id, customer_id: id, placed_at, lines: [MILK, EGGS] }));
    const about = { tenant_id, order_id: id, location_id };
    rows.customers.push({ tenant_id, id, email: `${id}@example.com`, never_substitute: false });
    rows.orders.push({ tenant_id, id, document, customer_id: id, placed_at, skus: [MILK.sku, EGGS.sku], cards: [] });
    rows.order_progress.push({
      ...about,
      picker_id,
      placed_at,
      promised_by: placed_at,
      durations: {},
      minutes_late: 0,
    });
    const ids = { id, entry_id: entryIdFor(tenant_id, id), body_hash: id, customer_id: id };
    if (text) rows.issues.push({ ...about, ...ids, customer_text: text, photo_file_ids: [], received_at });
  }
  for (const [table, ofTable] of Object.entries(rows)) await db.batchInsert(table, ofTable, 500);
  await db.raw('analyze customers, orders, order_progress, issues');
}

/** Four pickers, of whom P0 has eight of the ten issues. */
export const planted = (number) => ({
  picker_id: `P${number % 4}`,
  text:
    (number % 4 === 0 && number < 32) || number < 3
      ? ['milk missing', 'eggs missing'][Math.floor(number / 4) % 2]
      : null,
});
