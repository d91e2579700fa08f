import { setTimeout } from 'node:timers/promises';
import type { Page } from '../../../policy/contracts/common.ts';
import type { ReconciliationView } from '../../../policy/contracts/reconciliation.ts';
import { bringBack, sellShoes } from './shoe-shop.ts';
import type { Scene } from './stage.ts';

export const REFUND_SCENES: Scene[] = [
  {
    title: 'An automatic refund',
    tenant: 'sallie',
    async play(stage) {
      const sale = await sellShoes(stage, 'Runner 42', 8995);
      stage.say('Unworn shoes come back after five days, with their receipt.');
      stage.show(await bringBack(stage, sale));
    },
  },
  {
    title: 'A no-receipt refund',
    tenant: 'sallie',
    async play(stage) {
      const sale = await sellShoes(stage, 'Loafer 39', 6450, { language: 'nl' });
      stage.say('Bought in Utrecht, returned in Amsterdam with only an email address.');
      const refunded = await bringBack(stage, sale, { order_id: null, lookup: { email: sale.email.toUpperCase() } });
      stage.say(
        `The search found ${refunded.order_id}. Replacement proof: /v1/files/${String(refunded.state.replacement_proof_ref)}`,
      );
      stage.show(refunded);
    },
  },
  {
    title: 'An approved over-cap refund',
    tenant: 'sallie',
    async play(stage) {
      const sale = await sellShoes(stage, 'Hiking boot 44', 18_000);
      stage.say('Boots of €180 come back.');
      const waiting = await bringBack(stage, sale);
      stage.show(waiting);
      stage.say('A supervisor approves.');
      stage.show(await stage.approve('supervisor', waiting, { note: 'Unworn and boxed' }));
    },
  },
  {
    title: 'The daily reconciliation',
    tenant: 'sallie',
    async play(stage) {
      await bringBack(stage, await sellShoes(stage, 'Sandal 38', 4995));
      stage.say("A pair is refunded. The ledger is then compared with the provider's own books.");
      const latest = async () =>
        (await stage.call<Page<ReconciliationView>>('supervisor', 'GET', '/v1/reconciliations?limit=1')).items[0];
      const earlier = await latest();
      await stage.call('supervisor', 'POST', '/v1/reconciliations');
      for (const deadline = Date.now() + 60_000; Date.now() < deadline; await setTimeout(200)) {
        const run = await latest();
        if (!run || run.finished_at === earlier?.finished_at) continue;
        for (const { provider, refunds } of run.comparisons) stage.say(`  → ${provider}, refunds compared: ${refunds}`);
        return stage.say(`  → open differences: ${run.open_differences}`);
      }
      throw new Error('The reconciliation did not finish');
    },
  },
];
