import { once } from 'node:events';
import { createServer } from 'node:net';
import { SMTPServer } from 'smtp-server';
import { useStripe } from '../support/stripe-server.ts';

const addressOf = async (server) => (await once(server.listen(0, '127.0.0.1'), 'listening'), server.address().port);

/** Loopback servers: a Stripe, a mail server that counts, and one that takes connections and never says a word. */
export async function startProviders(atEnd) {
  const stripe = (await useStripe({ atEnd })).open();
  const mail = { count: 0 };
  const smtp = new SMTPServer({
    authOptional: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 50,
    onData: (stream, _session, done) =>
      void stream.resume().once('end', () => {
        mail.count++;
        done();
      }),
  }).on('error', () => {});
  const silent = createServer((socket) =>
    socket
      .on('error', () => {})
      .unref()
      .resume(),
  ).unref();
  atEnd(() => new Promise((resolve) => smtp.close(resolve)));

  const [smtp_port, silent_port] = await Promise.all([smtp.server, silent].map(addressOf));
  const mail_env = { SMTP_URL: `smtp://127.0.0.1:${smtp_port}`, SMTP_FROM: 'care@shop.example' };
  return { stripe, mail, mail_env, silent_url: `http://127.0.0.1:${silent_port}` };
}

/** `count` sales, each paid through this Stripe. */
export async function sellThroughStripe(shop, stripe, count: number) {
  const orders = [];
  while (orders.length < count) orders.push(await shop.sell({ payments: [stripe.pay(10_000)] }));
  return orders;
}
