import assert from 'node:assert/strict';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { eventually } from '../../support/eventually.ts';
import { openShop } from '../../support/shop.ts';
import { figure, ratio, timed } from '../rounds.ts';
import { sellMany } from '../seed.ts';

/** From the request until every buyer is warned and refunded, at one size and at ten times that. */
export async function recall(rig, { issues: sales, scale }) {
  const site = await rig.openSite();
  const [{ url }] = await Promise.all([site.api(), site.worker()]);
  const shop = await openShop({ db: site.db, url }, 'zipcart');

  async function recallAll(count: number) {
    const sku = `YOG-${count}`;
    await sellMany(shop, count - 1, { lines: [{ sku }] });
    return timed(async () => {
      const { id } = await shop.call('supervisor', 'POST', '/v1/recalls', { recall_id: sku, sku, reason: 'Glass' });
      const first = (table, where) => eventually(() => site.db(table).where(where).first('id'), Boolean, 1_800_000);
      for (const subject of ['recall', 'entries']) {
        const approval = await first('approvals', { case_id: id, subject });
        await shop.call('supervisor', 'POST', `/v1/approvals/${approval.id}/decision`, { decision: 'approve' });
      }
      await first('cases', { id, waiting_for: 'staff' });
    });
  }

  const [warm_up, small, large] = [25, sales * scale, 10 * sales * scale];
  await recallAll(warm_up);
  const [small_ms, large_ms] = [await recallAll(small), await recallAll(large)];
  assert.deepEqual(await verifyLedger(site.db, shop.id), { payments: warm_up + small + large, findings: [] });
  return [
    ratio('recall_growth_ratio', [large_ms], [small_ms], { at_most: 12 }),
    figure('small_recall_time', 'ms', [small_ms]),
    figure('large_recall_time', 'ms', [large_ms]),
  ];
}
