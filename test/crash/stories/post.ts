import { daysAgo } from '../../support/shop.ts';
import { DELIVERED_TO } from '../../support/webshop.ts';
import { attend } from './attend.ts';
import { returnInPortal } from './portal.ts';
import { bringBack } from './till.ts';

export const portalReturn = (run, id, roll) => postalReturn(run, id, roll, { in_portal: true });

/** A return by post, now and then a withdrawal or worn. The warehouse puts whatever comes back on its shelf. */
export async function postalReturn(run, id, roll, { in_portal = false } = {}) {
  const shop = run.shops.sallie;
  const line = { sku: `POSTED-${id}`, name: 'Runner', unit_price_minor: roll.between(3000, 9000) };
  await shop.stock(line.sku, { name: line.name, price_minor: line.unit_price_minor }, { warehouse: 0 });
  const sort = roll.weighted({ plain: 50, withdrawal: 35, worn: 15 });
  const order = await shop.sell(id, ['card'], {
    channel: 'online',
    shipping_address: DELIVERED_TO,
    placed_at: daysAgo(sort === 'withdrawal' ? 3 : 20),
    lines: [line, { sku: 'BOOTS', name: 'Boots', unit_price_minor: 20_000 }],
  });
  order.needs_person = sort === 'worn';

  async function customer(now) {
    if (now.waiting_for !== 'delivery') return false;
    const items = [{ sku: line.sku, qty: 1, condition: sort === 'worn' ? 'worn' : 'unworn', disposition: 'restock' }];
    const arrived = await shop.event('associate', now, 'parcel', 'arrived', { items, location_id: 'warehouse' });
    // Worn goods stay the customer's unless a supervisor takes them.
    if (arrived) Object.assign(run.diary.stock.get(line.sku), sort === 'worn' ? { worn_in: now.id } : { received: 1 });
    return Boolean(arrived);
  }
  const reason = sort === 'withdrawal' ? 'withdrawal' : 'changed_mind';
  const announced = in_portal && (await returnInPortal(run, shop, order, reason, roll));
  await attend(run, shop, announced || (await bringBack(shop, order, id, line, { method: 'post' })), { customer });
}
