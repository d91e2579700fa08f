import type { CaseSummary } from '../../../policy/contracts/cases.ts';
import type { Page } from '../../../policy/contracts/common.ts';
import type { IssueView } from '../../../policy/issues/contracts.ts';
import type { RecallView } from '../../../policy/recalls/contracts.ts';
import type { SafetyReportView } from '../../../policy/safety/contracts.ts';
import { type Scene, Stage } from './stage.ts';

const location_id = 'blr-01';
const LOTS = ['L7', 'L7', 'L7', null, 'L8'];

async function sell(stage: Stage, sku: string, batch_id: string | null, number: number): Promise<void> {
  const customer_id = stage.id(`parent-${number}`);
  await stage.call(
    'integration',
    'PUT',
    `/v1/customers/${customer_id}`,
    number === 2 ? {} : { email: `${customer_id}@example.com` },
  );
  await stage.call('integration', 'PUT', `/v1/orders/${stage.id(`breakfast-${number}`)}`, {
    customer_id,
    location_id,
    channel: 'online',
    currency: 'INR',
    status: 'delivered',
    placed_at: new Date(Date.now() - 86_400_000).toISOString(),
    lines: [{ line_id: '1', sku, name: 'Mango Yoghurt', qty: 2, unit_price_minor: 6000, batch_id }],
    payments: [{ method: 'upi', amount_minor: 12_000 }],
  });
}

export const RECALL_SCENES: Scene[] = [
  {
    title: 'From a safety complaint to a recall with refunds',
    tenant: 'zipcart',
    async play(stage) {
      const [sku, supplier_id, order_id] = [stage.id('YOGHURT'), 'valley-dairy', stage.id('breakfast-0')];
      await stage.call('admin', 'PUT', `/v1/suppliers/${supplier_id}`, {
        name: 'Valley Dairy',
        email: 'claims@dairy.example',
      });
      await stage.call('integration', 'PUT', `/v1/products/${sku}`, {
        name: 'Mango Yoghurt',
        price_minor: 6000,
        cost_minor: 3500,
        supplier_id,
      });
      await stage.call('integration', 'PUT', `/v1/stock/${location_id}/${sku}`, { on_hand: 40 });
      for (const [number, lot] of LOTS.entries()) await sell(stage, sku, lot, number);

      const customer_text = 'There was glass in the yoghurt';
      const issue = await stage.call<IssueView>('integration', 'POST', '/v1/issues', {
        issue_id: stage.id('glass'),
        order_id,
        customer_text,
      });
      stage.say(`A customer writes: "${customer_text}"\n→ ${issue.acknowledgement?.text}`);
      const [report] = (
        await stage.call<Page<CaseSummary>>('supervisor', 'GET', `/v1/cases?kind=safety_report&order_id=${order_id}`)
      ).items;
      if (!report) throw new Error('No safety report was opened');
      await stage.event('supervisor', report, 'take');
      const [product] = (await stage.call<SafetyReportView>('supervisor', 'GET', `/v1/safety-reports/${report.id}`))
        .products;
      stage.say(
        `A supervisor takes the report, sees lot ${product?.batch_id} from ${product?.supplier_id}, and starts a recall.`,
      );

      let recall = await stage.post('supervisor', '/v1/recalls', {
        recall_id: stage.id('recall'),
        sku,
        batch_id: product?.batch_id,
        reason: 'It may hold glass.',
      });
      stage.show(recall);
      recall = await stage.approve('supervisor', recall);
      stage.say('It is approved. The stock is off sale, and the buyers are warned:');
      stage.say(`  → "${recall.messages.at(-1)?.text}"`);
      recall = await stage.approve('supervisor', recall);
      stage.say('The refunds are approved in bulk, and the floor pulls 18.');
      stage.show(await stage.event('associate', recall, 'pulled', { location_id, qty: 18 }));
      await stage.event('supervisor', report, 'dealt_with', { finding: 'Recalled the lot.' });
      const { told, unreached, refunded, pulled_qty } = await stage.call<RecallView>(
        'supervisor',
        'GET',
        `/v1/recalls/${recall.id}`,
      );
      stage.say(`Told: ${told}. Not reached: ${unreached}. Refunded: ${refunded}. Pulled: ${pulled_qty}.`);
    },
  },
];
