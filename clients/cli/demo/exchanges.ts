import type { CaseView } from '../../../policy/contracts/cases.ts';
import type { StockView } from '../../../policy/contracts/retail.ts';
import { bringBack, type Sale, sellShoes } from './shoe-shop.ts';
import type { Scene, Stage } from './stage.ts';

async function stockShoes(
  stage: Stage,
  name: string,
  price_minor: number,
  on_hand: Record<string, number>,
): Promise<string> {
  const sku = stage.id(name.toUpperCase().replaceAll(' ', '-'));
  await stage.call('integration', 'PUT', `/v1/products/${sku}`, { name, price_minor, tax_rate_pct: 21 });
  for (const [location_id, count] of Object.entries(on_hand)) {
    await stage.call('integration', 'PUT', `/v1/stock/${location_id}/${sku}`, { on_hand: count });
  }
  return sku;
}

async function showStock(stage: Stage, sku: string): Promise<void> {
  const { locations } = await stage.call<StockView>('associate', 'GET', `/v1/stock/${sku}`);
  stage.say(
    `Stock: ${locations.map(({ location_id, held, available }) => `${location_id} ${available} available, ${held} held`).join('; ')}`,
  );
}

const exchange = (stage: Stage, sale: Sale, exchange_sku: string): Promise<CaseView> =>
  bringBack(stage, sale, {
    reason: 'wrong_size',
    resolution: 'exchange',
    items: [{ sku: sale.sku, qty: 1, exchange_sku }],
  });

export const EXCHANGE_SCENES: Scene[] = [
  {
    title: 'An exchange across stores',
    tenant: 'sallie',
    async play(stage) {
      const sale = await sellShoes(stage, 'Trail 41', 9900);
      const sku = await stockShoes(stage, 'Trail 42', 10_900, { amsterdam: 0, rotterdam: 1, warehouse: 6 });
      stage.say('A size up is wanted in Amsterdam, which has none.');
      const moving = await exchange(stage, sale, sku);
      stage.say(
        `Held at ${String(moving.state.stock_source_store_id)}. Manifest: /v1/files/${String(moving.state.transfer_manifest_ref)}`,
      );
      stage.show(moving);
      stage.say('The pair arrives.');
      stage.show(await stage.event('associate', moving, 'arrived'));
      stage.say('The customer collects it and pays the difference by card.');
      stage.show(await stage.event('associate', moving, 'collected', { payment: { method: 'card' } }));
      await showStock(stage, sku);
    },
  },
  {
    title: 'A hold that expires',
    tenant: 'sallie',
    async play(stage) {
      const sale = await sellShoes(stage, 'Sandal 37', 5900);
      const sku = await stockShoes(stage, 'Sandal 38', 5900, { amsterdam: 1 });
      stage.say('For this case alone, the 48 hours are cut to 3 seconds.');
      const held = await stage.underPolicy(
        ({ returns: { hold_ttl } }) => [{ returns: { hold_ttl: '3s' } }, { returns: { hold_ttl } }],
        () => exchange(stage, sale, sku),
      );
      stage.show(held);
      await showStock(stage, sku);
      stage.say('Nobody comes.');
      stage.show(await stage.until(held, ({ waiting_for }) => waiting_for === 'customer'));
      await showStock(stage, sku);
      stage.say('The customer replies "1".');
      stage.show(await stage.event('integration', held, 'reply', { text: '1' }));
    },
  },
];
