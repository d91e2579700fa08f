import type { CaseView } from '../../../policy/contracts/cases.ts';
import type { StockView } from '../../../policy/contracts/retail.ts';
import { type Sale, sellShoes } from './shoe-shop.ts';
import { type Scene, Stage } from './stage.ts';

async function announce(stage: Stage, { order_id, sku }: Sale): Promise<CaseView> {
  const request = {
    return_id: `return-of-${order_id}`,
    location_id: 'warehouse',
    order_id,
    method: 'post',
    items: [{ sku, qty: 1 }],
  };
  return stage.post('integration', '/v1/returns', request);
}

async function showStock(stage: Stage, { sku }: Sale): Promise<void> {
  const { locations } = await stage.call<StockView>('integration', 'GET', `/v1/stock/${sku}`);
  for (const { location_id, on_hand, quarantined } of locations)
    stage.say(`  → ${location_id}: ${on_hand} on hand, ${quarantined} in quarantine`);
}

export const POSTAL_SCENES: Scene[] = [
  {
    title: 'A return by post that arrives worn',
    tenant: 'sallie',
    async play(stage) {
      const sale = await sellShoes(stage, 'Trainer 40', 7995, { online: true, days_ago: 20 });
      stage.say('A pair from the webshop is announced on day 20.');
      const waiting = await announce(stage, sale);
      stage.show(waiting);
      stage.say('The warehouse finds it worn.');
      const inspected = await stage.event('associate', waiting, 'arrived', {
        items: [{ sku: sale.sku, qty: 1, condition: 'worn' }],
      });
      stage.show(inspected);
      stage.say('A supervisor allows €60.');
      stage.show(
        await stage.approve('supervisor', inspected, { amount_minor: 6000, customer_note: 'The soles are scuffed' }),
      );
      await showStock(stage, sale);
    },
  },
  {
    title: 'A withdrawal, which nobody can refuse',
    tenant: 'sallie',
    async play(stage) {
      const sale = await sellShoes(stage, 'Chelsea boot 41', 17_900, { online: true });
      stage.say('Boots of €179 from the webshop are announced on day 5.');
      const waiting = await announce(stage, sale);
      stage.say(`  → "${waiting.messages[0]?.text}"`);
      stage.show(waiting);
      stage.say('They arrive unworn. A supervisor rejects the refund, and is asked again.');
      const again = await stage.approve('supervisor', await stage.event('associate', waiting, 'arrived'), {
        decision: 'reject',
      });
      stage.show(again);
      stage.say('The supervisor approves.');
      stage.show(await stage.approve('supervisor', again));
      await showStock(stage, sale);
    },
  },
];
