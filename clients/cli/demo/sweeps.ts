import { addDays } from '../../../policy/batches/daily.ts';
import type { Page } from '../../../policy/contracts/common.ts';
import type { MarkdownView, PlannedEntry, PlanView, SweepState } from '../../../policy/sweeps/contracts.ts';
import { describeEntry } from '../../../policy/sweeps/plan.ts';
import { localDate } from '../../../policy/time.ts';
import type { Scene, Stage } from './stage.ts';

const HEADER = 'sku,name,category,batch_id,expiry_date,qty_on_hand,shelf_zone,avg_daily_sales_7d,current_price';

/** SKU, name, category, days left, quantity, shelf zone, daily sales and price. */
const SHELVES = [
  ['MILK-500', 'Toned milk 500 ml', 'dairy', -1, 14, 'C2', 40, '28.00'],
  ['CURD-400', 'Curd 400 g', 'dairy', 0, 30, 'C2', 12, '45.00'],
  ['PANEER-200', 'Paneer 200 g', 'dairy', 1, 26, 'C10', 6, '95.00'],
  ['BREAD-400', 'Whole wheat bread', 'bakery', 3, 36, 'A1', 8, '55.00'],
  ['SPINACH', 'Spinach bunch', 'produce', -2, 9, 'B4', 0, '30.00'],
  ['GHEE-1L', 'Ghee 1 l', 'pantry', 180, 20, 'D1', 2, '640.00'],
  ['TOFU-200', 'Tofu 200 g', 'chilled', 4, 11, 'C3', 0, '80.00'],
] as const;

async function uploadExport(stage: Stage, today: string): Promise<string> {
  const rows = SHELVES.map(([sku, name, category, days, ...rest]) =>
    [sku, name, category, stage.id('L'), addDays(today, days), ...rest].join(),
  );
  const csv = Buffer.from([HEADER, ...rows].join('\n'));
  return (await stage.call<{ id: string }>('integration', 'POST', '/v1/files?name=batches.csv', csv)).id;
}

export const SWEEP_SCENES: Scene[] = [
  {
    title: 'An expiry sweep',
    tenant: 'zipcart',
    async play(stage) {
      const get = <Reply>(path: string) => stage.call<Reply>('supervisor', 'GET', path);
      const today = localDate(new Date(), 'Asia/Kolkata');
      stage.say(`A dark store sends its export of ${SHELVES.length} batches.`);
      const request = { location_id: 'blr-02', sweep_date: today, file_id: await uploadExport(stage, today) };
      const sweep = await stage.post('integration', '/v1/sweeps', request);
      stage.show(sweep);

      const plan = await get<PlanView>(`/v1/sweeps/${sweep.id}/plan`);
      const planned = [...plan.pull_list, ...plan.markdown_list];
      for (const entry of planned) stage.say(`  → ${describeEntry(entry, 'INR')}`);
      const flagged = await get<Page<PlannedEntry>>(`/v1/cases/${sweep.id}/entries?status=flagged`);
      for (const { name, reason } of flagged.items) stage.say(`  → Flagged: ${name}. ${reason}`);
      for (const { category, advice } of plan.over_ordering) stage.say(`  → Over-ordered: ${category}. ${advice}`);
      stage.say(`The plan as a spreadsheet: /v1/files/${plan.file_id}`);

      stage.say('The manager approves all but the bread.');
      const entry_ids = planned.filter(({ category }) => category !== 'bakery').map(({ entry_id }) => entry_id);
      const done = await stage.approve('supervisor', sweep, { entry_ids });
      const { labels, out_of_stock_skus } = done.state as unknown as SweepState;
      const prices = await get<Page<MarkdownView>>('/v1/locations/blr-02/markdowns?limit=1000');
      for (const { name, batch_id, markdown_pct, barcode } of prices.items) {
        if (batch_id === stage.id('L')) stage.say(`  → Label: ${name}, ${markdown_pct}% off, barcode ${barcode}`);
      }
      stage.say(`  → Out of stock: ${out_of_stock_skus.join(', ')}`);
      stage.say(`Labels: /v1/files/${labels?.file_id} as a PDF sheet, /v1/sweeps/${done.id}/labels.zpl for a printer`);
      stage.show(done);
    },
  },
];
