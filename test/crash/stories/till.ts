import { daysAgo } from '../../support/shop.ts';
import { HASTY_STORE } from '../world/shops.ts';
import { answering, attend } from './attend.ts';

const TENDERS = { card: 75, 'card card': 8, 'card gift_card': 9, cash: 4, 'card cash': 4 };

/** No story asks about the last line, so a provider always has enough of the payment left to refund something twice. */
export const linesOf = (roll, names, [least, most]) =>
  [...names, 'Boots'].map((name, index) => ({
    sku: name.toUpperCase(),
    name,
    tax_rate_pct: [21, 9][index % 2],
    unit_price_minor: roll.between(least, most) * (index === names.length ? 3 : 1),
  }));

const sellShoes = (shop, id, roll, fields = {}) =>
  shop.sell(id, roll.weighted(TENDERS).split(' '), {
    lines: linesOf(roll, ['Runner', 'Sandal'], [3000, 9000]),
    ...fields,
  });

/** Null if it is refused because the goods are already part of another case. */
export function bringBack(shop, order, return_id, { sku }, { exchange_sku = null, ...fields } = {}) {
  order.claimed[sku] = 1;
  const items = [{ sku, qty: 1, exchange_sku }];
  return shop.post('associate', '/v1/returns', shop.returnBody(order, { return_id, items, ...fields }), [409, 422]);
}

export const attendAll = async (run, shop, openings) =>
  Promise.all(openings.map((opening) => opening.then((aCase) => aCase && attend(run, shop, aCase))));

/** One return, which now and then is outside policy. */
export async function oneReturn(run, id, roll, shop = run.shops.sallie) {
  const flaw = roll.weighted({ none: 90, worn: 5, old: 5 });
  const order = await sellShoes(shop, id, roll, flaw === 'old' ? { placed_at: daysAgo(45) } : {});
  order.needs_person = flaw !== 'none';
  order.worn = flaw === 'worn';
  const fields = {
    location_id: roll.oneOf(['amsterdam', HASTY_STORE]),
    condition: flaw === 'worn' ? 'worn' : 'unworn',
    resolution: roll.weighted({ refund: 85, store_credit: 15 }),
  };
  await attendAll(run, shop, [bringBack(shop, order, id, order.lines[0], fields)]);
}

/** Three tills at once, two of them with the same pair. Both pairs together may pass the cap. */
export async function rivalReturns(run, id, roll, shop = run.shops.sallie) {
  const order = await sellShoes(shop, id, roll);
  const openings = [0, 0, 1].map((line, till) => bringBack(shop, order, `${id}-${till}`, order.lines[line]));
  await attendAll(run, shop, openings);
}

/** Three customers want a size of which there are two pairs, one of them in another store. */
export async function scarceExchange(run, id, roll, shop = run.shops.sallie) {
  const [sku, price_minor] = [`RUNNER-${id}`, roll.between(3000, 11_000)];
  await shop.stock(sku, { name: 'Runner, a size up', price_minor }, { amsterdam: 1, rotterdam: 1 });

  async function exchange(order_id, own_roll) {
    const order = await sellShoes(shop, order_id, own_roll);
    const wish = { reason: 'wrong_size', resolution: 'exchange', exchange_sku: sku };
    const aCase = await bringBack(shop, order, order_id, order.lines[0], wish);
    const comes = own_roll.chance(0.75);
    const answer = answering(run, shop, order, own_roll, { silent: own_roll.chance(0.2) });
    async function customer(now) {
      const event_id = `${now.waiting_for}-${now.timeline.length}`;
      if (now.waiting_for === 'transfer') await shop.event('associate', now, event_id, 'arrived');
      else if (now.waiting_for !== 'collection' || !comes) return answer(now);
      else if (await shop.event('associate', now, event_id, 'collected', { payment: { method: 'cash' } })) {
        run.diary.collected.push({ case_id: now.id, sku });
        run.diary.told_in_person.push({ case_id: now.id, order_id });
      }
      // The hold has ended by the clock, and the case moves on once a worker is back.
      else return false;
      return true;
    }
    await attend(run, shop, aCase, { customer });
  }
  await Promise.all([1, 2, 3].map((number) => exchange(`${id}-${number}`, roll.fork(number))));
}
