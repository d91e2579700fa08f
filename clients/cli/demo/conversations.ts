import type { CaseView } from '../../../policy/contracts/cases.ts';
import type { ConversationState } from '../../../policy/conversations/contracts.ts';
import type { Scene, Stage } from './stage.ts';

const tenant = 'harborline';
const daysFromNow = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString();

/** A new customer with one online order of a blender for $89.50. Returns the customer's id. */
export async function sellBlender(stage: Stage, fields: { status: string; days_ago: number }): Promise<string> {
  const { status, days_ago } = fields;
  const customer_id = stage.id('shopper');
  await stage.call('integration', 'PUT', `/v1/customers/${customer_id}`, { email: `${customer_id}@example.com` });
  const parcel = { carrier: 'UPS', tracking_number: stage.id('1Z'), status: 'in transit', eta: daysFromNow(2) };
  await stage.call('integration', 'PUT', `/v1/orders/${stage.id('HL')}`, {
    customer_id,
    location_id: 'online',
    channel: 'online',
    currency: 'USD',
    status,
    placed_at: daysFromNow(-days_ago - 2),
    delivered_at: status === 'delivered' ? daysFromNow(-days_ago) : null,
    lines: [{ line_id: '1', sku: 'BLEND-1', name: 'Countertop blender', qty: 1, unit_price_minor: 8950 }],
    payments: [{ method: 'card', amount_minor: 8950 }],
    shipments: status === 'shipped' ? [parcel] : [],
  });
  return customer_id;
}

async function converse(stage: Stage, customer_id: string | null, texts: string[]): Promise<void> {
  let chat: CaseView | undefined;
  for (const text of texts) {
    stage.say(`Customer: ${text}`);
    const seen = chat?.timeline.filter(({ type }) => type === 'tool.called').length ?? 0;
    chat = await (chat
      ? stage.event('integration', chat, 'reply', { text })
      : stage.post('integration', '/v1/conversations', { conversation_id: stage.id('chat'), customer_id, text }));
    const calls = chat.timeline.filter(({ type }) => type === 'tool.called').slice(seen);
    if (calls.length > 0) stage.say(`  → tools: ${calls.map(({ summary }) => summary).join(', ')}`);
    stage.say(`Agent: ${chat.messages.at(-1)?.text}`);
    stage.show({ ...chat, messages: [] }, { link: text === texts.at(-1) });
  }
  const { handoff } = (chat?.state ?? {}) as Partial<ConversationState>;
  if (!handoff) return;
  const { transcript, facts, policy_citations, recommendation } = handoff;
  const packet = [`${transcript.length} messages`, ...facts, ...policy_citations, recommendation];
  stage.say(`The specialist's packet:\n${packet.join('\n')}`);
}

export const CONVERSATION_SCENES: Scene[] = [
  {
    title: 'Support: where is my order',
    tenant,
    async play(stage) {
      await converse(stage, await sellBlender(stage, { status: 'shipped', days_ago: 1 }), ['Where is my order?']);
    },
  },
  {
    title: 'Support: a defective item',
    tenant,
    async play(stage) {
      await converse(stage, await sellBlender(stage, { status: 'delivered', days_ago: 6 }), [
        'My blender arrived with a cracked jar. I would like a refund.',
        'Maybe, how long would that take?',
        'Yes please',
        'Thanks, that is all',
        '5',
      ]);
    },
  },
  {
    title: 'Support: a 71-day-old return',
    tenant,
    async play(stage) {
      await converse(stage, await sellBlender(stage, { status: 'delivered', days_ago: 71 }), [
        'I would like to return my blender.',
      ]);
    },
  },
  {
    title: 'Support: a stock check',
    tenant,
    async play(stage) {
      await stage.call('integration', 'PUT', '/v1/products/PARKA-M', { name: 'Alpine parka', price_minor: 18_900 });
      await stage.call('integration', 'PUT', '/v1/stock/online/PARKA-M', { on_hand: 3 });
      await stage.call('integration', 'PUT', '/v1/stock/boston/PARKA-M', { on_hand: 0 });
      await converse(stage, null, ['Is the alpine parka in stock?']);
    },
  },
  {
    title: 'Support: an angry follow-up',
    tenant,
    async play(stage) {
      await converse(stage, await sellBlender(stage, { status: 'placed', days_ago: 9 }), [
        'When will my blender ship?',
        'This is unacceptable. Eleven days, and I am sick of asking!',
      ]);
    },
  },
];
