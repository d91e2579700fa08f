import { setTimeout } from 'node:timers/promises';
import { daysAgo } from '../../support/shop.ts';
import { attend } from './attend.ts';
import { attendAll, bringBack, linesOf } from './till.ts';

export async function buyKettle(shop, id, roll, buyer = {}) {
  const lines = linesOf(roll, ['Kettle'], [4000, 24_000]);
  const sale = { channel: 'online', placed_at: daysAgo(6), delivered_at: daysAgo(4), lines };
  const order = await shop.sell(id, ['card'], sale, buyer);
  order.claimed[lines[0].sku] = 1;
  return order;
}

export const complaintAbout = ({ id, lines }) => `My kettle (${lines[0].sku}) from order ${id} is broken.`;

/** What the shop's app has shown of a conversation. */
export function chatWindow(order_id) {
  const window = { order_id, shown: [] };
  const show = ({ messages }) =>
    (window.shown = messages.flatMap(({ direction, text }) => (direction === 'out' ? text : [])));
  return { window, show };
}

/** A customer writes about a broken kettle, and may take it to a store in the meantime. */
export async function supportChat(run, id, roll) {
  const shop = run.shops.harborline;
  const order = await buyKettle(shop, id, roll);
  const [kettle] = order.lines;
  const { window, show } = chatWindow(id);
  const plan = roll.weighted({ agrees: 65, declines: 15, 'wants a person': 20 });
  const in_store_after_ms = roll.chance(0.4) ? roll.between(0, 3000) : null;

  async function customer(now) {
    if (now.waiting_for !== 'customer') return false;
    show(now);
    const { confirm, asks_rating } = now.state.reply ?? {};
    const text = asks_rating
      ? '5'
      : confirm?.length
        ? plan === 'agrees'
          ? 'Yes please'
          : 'No'
        : 'Thanks, that is all';
    if (text === 'Yes please') run.diary.agreed.add(now.id);
    await shop.event('integration', now, `line-${now.messages.length}`, 'reply', { text });
    return true;
  }
  async function chat() {
    const text = plan === 'wants a person' ? 'I want to talk to a person' : complaintAbout(order);
    const opening = { conversation_id: id, customer_id: order.customer_id, text };
    const opened = await shop.post('integration', '/v1/conversations', opening);
    run.diary.chats.push(Object.assign(window, { case_id: opened.id }));
    // The window closes here. Whatever the case says later must find another way.
    show(await attend(run, shop, opened, { customer }));
  }
  const visit = () =>
    setTimeout(in_store_after_ms).then(() => bringBack(shop, order, id, kettle, { location_id: 'boston' }));
  await Promise.all([chat(), in_store_after_ms !== null && attendAll(run, shop, [visit()])]);
}
