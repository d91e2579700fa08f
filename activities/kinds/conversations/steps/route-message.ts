import { z } from 'zod';
import { intent } from '../../../../policy/conversations/contracts.ts';
import { type Intent, readIntent } from '../../../../policy/conversations/language/index.ts';
import { asksOnlyStatus } from '../../../../policy/conversations/status.ts';
import { harm, type SafetyReportState } from '../../../../policy/safety/contracts.ts';
import { WHAT_HARM_IS } from '../../../../policy/safety/harm.ts';
import type { ModelTask } from '../../../model/task.ts';
import { addressIn } from './offline-agent/reading.ts';

export interface MessageToRoute {
  text: string;
  /** What the shop last said, and what the conversation was about then. */
  asked: string;
  earlier: Intent | null;
}

export const routeMessage: ModelTask<
  MessageToRoute,
  { intent: Intent; only_status?: boolean | null; harm?: SafetyReportState['harm'] | null }
> = {
  name: 'route_message',
  tier: 'economy',
  system: `You sort a shopper's message to a retailer's support desk, in any language, into one intent.

order_status: where an order is, or when it comes.
return_or_refund: sending goods back, a defect, or money back.
exchange: another size, colour or model, or a replacement, before or after delivery.
cancel_order: cancelling an order.
change_address: the address of an order or of the account.
stock_check: whether a product is available.
human: they ask for a person.
other: anything else, including thanks and goodbyes.

A message that answers the shop's last question keeps the earlier intent.
only_status is true if the message asks where an order is or when it comes, and nothing else: it names no product, \
and makes no complaint.

Also give the harm, if the message is a safety report. ${WHAT_HARM_IS}`,
  content: ({ text, asked, earlier }) => [
    { type: 'instruction', text: `Earlier intent: ${earlier ?? 'none'}.` },
    { type: 'data', name: 'shop_said', text: asked },
    { type: 'data', name: 'message', text },
  ],
  output: z.object({ intent, only_status: z.boolean().nullish(), harm: harm.nullish() }),
  max_output_tokens: 50,
  timeout_s: 10,
  sample: () => ({ text: 'Where is my order?', asked: '', earlier: null }),
  offline({ text, asked, earlier }) {
    if (asksOnlyStatus(text)) return { intent: 'order_status', only_status: true };
    const read = readIntent(text);
    if (read.intent === 'other' && !asked.includes('?') && addressIn(text)) return { intent: 'change_address' };
    const follows_on = asked.includes('?') || /^(?:and|(?:what|how) about)\b/i.test(text);
    const is_answer = follows_on && (read.intent === 'other' || !read.confident);
    return {
      intent: is_answer && earlier !== null && earlier !== 'other' && earlier !== 'human' ? earlier : read.intent,
    };
  },
};
