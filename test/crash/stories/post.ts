import { daysAgo } from '../../support/shop.ts';
import { attend } from './attend.ts';
import { bringBack } from './till.ts';

/** A return by post, now and then a withdrawal or worn. The warehouse puts whatever comes back on its shelf. */
export async function postalReturn(run, id, roll) {
  const shop = run.shops.sallie;
  const line = { sku: `POSTED-${id}`, name: 'Runner', unit_price_minor: roll.between(3000, 9000) };
  await shop.stock(line.sku, { name: line.name, price_minor: line.unit_price_minor }, { warehouse: 0 });
  const sort = roll.weighted({ plain: 50, withdrawal: 35, worn: 15 });
  const order = await shop.sell(id, ['card'], {
    channel: 'online',
    placed_at: daysAgo(sort === 'withdrawal' ? 3 : 20),
    lines: [line, { sku: 'BOOTS', name: 'Boots', unit_price_minor: 20_000 }],
  });
  order.needs_person = sort === 'worn';

  async function customer(now) {
    if (now.waiting_for !== 'delivery') return false;
    const items = [{ sku: line.sku, qty: 1, condition: sort === 'worn' ? 'worn' : 'unworn', disposition: 'restock' }];
    const arrived = await shop.event('associate', now, 'parcel', 'arrived', { items, location_id: 'warehouse' });
    run.diary.stock.get(line.sku).received = arrived ? 1 : 0;
    return Boolean(arrived);
  }
  await attend(run, shop, await bringBack(shop, order, id, line, { method: 'post' }), { customer });
}
