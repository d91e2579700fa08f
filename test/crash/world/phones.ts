import { createHash } from 'node:crypto';
import { useTwilio } from '../../support/twilio-server.ts';
import { dice } from '../dice.ts';
import { deliverBadly } from './network.ts';

/** Twilio, and what reaches the customers' handsets through it. */
export async function startPhones(run) {
  const twilio = await useTwilio();
  const undelivered = new Set();
  let receipted = 0;

  run.calls.on('in flight', () => {
    for (const message of twilio.messages.slice(receipted)) {
      const label = new URL(message.form.StatusCallback).search;
      const fate = dice(run.options.seed, 'receipt', label).weighted({ none: 84, delivered: 14, undelivered: 2 });
      if (fate === 'none') continue;
      if (fate === 'undelivered') undelivered.add(message.sid);
      for (const status of ['sent', fate])
        void deliverBadly(run, `${label} ${status}`, () => twilio.receipt(message, status));
    }
    receipted = twilio.messages.length;
  });

  const arrived = () => twilio.messages.filter(({ sid }) => !undelivered.has(sid));
  return {
    url: twilio.url,
    env: twilio.env,
    received: () => arrived().map(({ phone, text }) => ({ to: phone, text, files: [] })),
    receivedBy: (phone) => arrived().filter((message) => message.phone === phone),
    async text(shop, phone, text, label) {
      const fields = { MessageSid: `SM${createHash('md5').update(label).digest('hex')}`, To: shop.number };
      if (await deliverBadly(run, label, () => twilio.write(shop, shop, phone, text, fields)))
        run.diary.written.push({ sender: phone });
    },
  };
}
