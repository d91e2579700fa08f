import type { CaseView } from '../../../policy/contracts/cases.ts';
import type { Page } from '../../../policy/contracts/common.ts';
import type { IssueEntry, IssueView } from '../../../policy/issues/contracts.ts';
import { describeEntry, isUnread } from '../../../policy/issues/entries.ts';
import { formatMoney } from '../../../policy/money.ts';
import type { Scene, Stage } from './stage.ts';

const ORDERS = 48;
const PICKERS = 6;
const BASKET = [
  { sku: 'MILK-1L', name: 'Toned Milk 1 L', unit_price_minor: 6800 },
  { sku: 'EGGS-6', name: 'Farm Eggs', unit_price_minor: 8000 },
  { sku: 'CURD-400', name: 'Curd 400 g', unit_price_minor: 4500 },
  { sku: 'GHEE-1L', name: 'Cow Ghee 1 L', unit_price_minor: 68_000 },
];

/** By order number. Every sixth order is the first picker's. */
const COMPLAINTS: [order: number, text: string, language?: string][] = [
  [0, 'Milk is missing from my bag'],
  [6, 'bhaiya ande nahi aaye'],
  [12, 'दही नहीं मिला', 'hi'],
  [18, 'got the milk but eggs r mising'],
  [24, 'doodh gayab hai'],
  [30, 'You forgot the curd'],
  [36, 'didnt recieve the eggs'],
  [0, 'Still no sign of it, the milk never came'],
  [7, 'The ghee jar was broken'],
  [14, 'Not happy with this order'],
];

async function deliverOrder(stage: Stage, location_id: string, number: number): Promise<void> {
  const [order_id, customer_id] = [stage.id(`basket-${number}`), stage.id(`shopper-${number}`)];
  const at = (minutes: number) => new Date(Date.now() + (minutes - 180) * 60_000).toISOString();
  const short = number % PICKERS === 0 && number <= 36;
  await stage.call('integration', 'PUT', `/v1/customers/${customer_id}`, { email: `${customer_id}@example.com` });
  await stage.call('integration', 'PUT', `/v1/orders/${order_id}`, {
    customer_id,
    location_id,
    channel: 'online',
    currency: 'INR',
    status: 'delivered',
    placed_at: at(0),
    lines: BASKET.map((line, index) => ({ ...line, line_id: String(index + 1), qty: 1 })),
    payments: [{ method: 'upi', amount_minor: BASKET.reduce((total, line) => total + line.unit_price_minor, 0) }],
  });
  await stage.call('integration', 'POST', '/v1/order-events', {
    event_id: `${order_id}-delivered`,
    order_id,
    placed_at: at(0),
    promised_window: { from: at(10), to: at(20) },
    delivered_at: at(14),
    picker_id: `P-${(number % PICKERS) + 1}`,
    station: `S-${(Math.floor(number / PICKERS) % 2) + 1}`,
    expected_weight_g: 2700,
    packed_weight_g: short ? 2200 : 2690,
  });
}

export const ISSUE_SCENES: Scene[] = [
  {
    title: "A day's issues, through to the fix list",
    tenant: 'zipcart',
    async play(stage) {
      const location_id = 'blr-02';
      for (let number = 0; number < ORDERS; number++) await deliverOrder(stage, location_id, number);
      stage.say(`${ORDERS} orders were delivered. Customers write:`);
      for (const [index, [order, customer_text, language]] of COMPLAINTS.entries()) {
        const issue = {
          issue_id: stage.id(`issue-${index}`),
          order_id: stage.id(`basket-${order}`),
          customer_text,
          language,
        };
        await stage.call('integration', 'POST', '/v1/issues', issue);
        stage.say(`  "${customer_text}"`);
      }

      let batch = await stage.post('integration', '/v1/issue-batches', { batch_id: stage.id('batch'), location_id });
      const entries = await stage.call<Page<IssueEntry & { status: string }>>(
        'supervisor',
        'GET',
        `/v1/cases/${batch.id}/entries`,
      );
      stage.say('The batch proposes:');
      for (const entry of entries.items) {
        const alone = entry.review.length > 0 ? ` [by itself: ${entry.review.map(({ code }) => code).join(', ')}]` : '';
        const proposal = `${formatMoney(entry.proposed_amount_minor, 'INR')} ${describeEntry(entry)}${alone}`;
        stage.say(`  → ${entry.status === 'proposed' ? proposal : `${entry.status}: ${entry.reason}`}`);
      }

      stage.say('While the approvals wait, the manager gets the fix list:');
      for (const { type, summary } of batch.timeline) {
        if (type === 'message.staff' && summary.includes('Fix list')) stage.say(`  → ${summary}`);
      }

      stage.say('A supervisor approves the obvious ones in bulk, and then the others one by one.');
      for (const { issue_id } of entries.items.filter(isUnread)) {
        stage.say('One is unread. The supervisor finds no fault with the goods in it, and says so.');
        await stage.call('supervisor', 'PUT', `/v1/issues/${issue_id}/reading`, { type: 'OTHER' });
        batch = await stage.call<CaseView>('supervisor', 'GET', `/v1/cases/${batch.id}?wait=60`);
      }
      while (batch.waiting_for === 'approval') batch = await stage.approve('supervisor', batch);
      const issues = await stage.call<Page<IssueView>>('supervisor', 'GET', `/v1/issues?case_id=${batch.id}`);
      for (const { answer } of issues.items.toReversed())
        if (answer) stage.say(`  → ${answer.channel}: "${answer.text}"`);
      stage.say(`  → ${batch.status}: ${batch.outcome}`);
      stage.say(`  → ${batch.temporal_url}`);
    },
  },
];
