import { useSlack } from '../../support/slack-server.ts';
import { startGateways } from './gateways.ts';
import { startMail } from './mail.ts';
import { startModel } from './model.ts';
import { loadBalancer, lossyProxy } from './network.ts';
import { startPhones } from './phones.ts';
import { startRetailer } from './retailer.ts';
import { TENANTS } from './shops.ts';

const FATES = {
  refund: { passes: 80, 'done, but answered 502': 8, 'reply lost': 8, 'request lost': 4 },
  message: { passes: 97, 'reply lost': 2, 'request lost': 1 },
  slack: { passes: 98, 'reply lost': 2 },
  model: { passes: 1 },
};

/** Everything outside Makegood. `envOf` gives a process proxies of its own, so that we know who makes each call. */
export async function startWorld(run, site) {
  const url = await loadBalancer(run, site);
  const [slack, phones, model, gateways, mail, retailer] = await Promise.all([
    useSlack(),
    startPhones(run),
    startModel(run),
    startGateways(run, url),
    startMail(run),
    startRetailer(run),
  ]);
  Object.assign(run, { slack, phones, gateways, mail, retailer });

  async function envOf(party) {
    const via = (kind, to, name = kind) =>
      lossyProxy(
        run,
        `${party} ${name}`,
        ({ method }) => ({ url: to, party, kind: method === 'POST' && kind }),
        FATES[kind],
      );
    const senders = Object.entries(TENANTS).flatMap(([id, { number }]) => [
      [`${id.toUpperCase()}_TWILIO_SMS_FROM`, number],
      [`${id.toUpperCase()}_SMTP_FROM`, `${id}@shop.example`],
    ]);
    return {
      PUBLIC_URL: url,
      TRUST_PROXY: 'loopback',
      LOG_LEVEL: 'warn',
      ...slack.env({ channel: '' }),
      // Zipcart's stores name a channel for their supervisors only.
      SALLIE_SLACK_CHANNEL: 'CSALLIE',
      HARBORLINE_SLACK_CHANNEL: 'CHARBORLINE',
      LINKED_SLACK_CHANNEL: 'CLINKED',
      SLACK_API_URL: `${await via('slack', slack.url)}/api/`,
      ...phones.env,
      ...Object.fromEntries(senders),
      TWILIO_WHATSAPP_FROM: '',
      TWILIO_API_URL: await via('message', phones.url),
      ...model.variables,
      ANTHROPIC_API_URL: await via('model', model.url),
      ...(await gateways.env((to, name) => via('refund', to, name))),
      ...(await mail.env(party)),
      ...(await retailer.env(party)),
    };
  }
  return { url, envOf };
}
