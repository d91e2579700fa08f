import { drawShoePhoto } from '../../../clients/cli/demo/photos.ts';
import { replyTo } from '../../support/dovecot.ts';
import { daysAgo } from '../../support/shop.ts';
import { attend } from './attend.ts';
import { settleClaim, supplied } from './supplier.ts';
import { bringBack } from './till.ts';

const drawn = new Map();
function photo(angle, blurred = false) {
  const name = `${angle} ${blurred}`;
  if (!drawn.has(name)) drawn.set(name, drawShoePhoto({ angle, blurred }));
  return drawn.get(name);
}

/** A faulty pair with three photos, of which one is often blurred. Once the fault is confirmed, its supplier is claimed from. */
export async function defectReturn(run, id, roll) {
  const shop = run.shops.sallie;
  const line = { sku: `FAULTY-${id}`, name: 'Brogue', tax_rate_pct: 21, unit_price_minor: roll.between(3000, 9000) };
  const supplier = await supplied(run, shop, id, roll, line, { amsterdam: 0 });
  const retake = roll.weighted({ 'not needed': 35, uploaded: 30, mailed: 25, never: 10 });
  const is_plain = roll.chance(0.7);
  const lines = [line, { sku: 'BOOTS', name: 'Boots', unit_price_minor: 20_000 }];
  const sale = { placed_at: daysAgo(200), lines };
  const order = await shop.sell(id, ['card'], sale, retake === 'mailed' ? { reach: 'email' } : {});
  order.needs_person = !is_plain || retake !== 'not needed';
  supplier.order_id = id;

  const upload = async (bytes) =>
    (await shop.call('associate', 'POST', '/v1/files?name=photo', await bytes, { type: 'image/jpeg' })).id;
  const photo_file_ids = await Promise.all([photo(0), photo(1, retake !== 'not needed'), photo(2)].map(upload));
  const fault_description = is_plain ? 'The sole is loose' : 'It squeaks';
  const opened = await bringBack(shop, order, id, line, {
    reason: 'defect',
    condition: 'worn',
    fault_description,
    photo_file_ids,
  });

  let retaken = false;
  async function customer(now) {
    if (now.waiting_for !== 'photos' || retake === 'never' || retaken) return false;
    const request = run.mail.inboxOf(order.email).find(({ text }) => text.includes('more photos'));
    if (retake === 'mailed' && !request) return false;
    [retaken, order.needs_person] = [true, !is_plain];
    if (retake === 'mailed') {
      const attachments = [{ filename: 'sole.jpg', content: await photo(1) }];
      await run.mail.write(shop, replyTo(request, order.email, 'Here it is.', { attachments }), roll);
    } else {
      const file_id = await upload(photo(1));
      if (await shop.event('associate', now, 'retake', 'photos', { photo_file_ids: [file_id] }))
        run.diary.photos.push({ case_id: now.id, file_id });
    }
    return true;
  }
  run.diary.photos.push(...[0, 2].map((index) => ({ case_id: opened.id, file_id: photo_file_ids[index] })));
  const { state } = await attend(run, shop, opened, { customer });
  if (state.supplier_claim_id) await settleClaim(run, shop, supplier, state.supplier_claim_id, roll);
}
