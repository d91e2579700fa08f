import { paymentGateways } from '../../../activities/connectors/payment-gateways.ts';
import { readSettings } from '../../../workers/settings.ts';
import { useStripe } from '../../support/stripe-server.ts';
import { openDarkStore } from '../../workflows/substitutions/shelves.ts';

const stripe = await useStripe();

/** An extra charge is approved, and its link is paid with no webhook to say so. */
async function payByLink(stack) {
  const [shop, account] = [await openDarkStore(stack), stripe.open()];
  const { connectors } = stack.dependencies;
  const [others, own] = [connectors.payments, paymentGateways(readSettings(account.env()))];
  connectors.payments = (tenant) => (tenant.id === shop.id ? own : others(tenant));

  const [milk] = await shop.shelve([{ price_minor: 12_000 }]);
  const aCase = await shop.decide(await shop.reply(await shop.pickFail(await shop.order(milk)), 'hillside'));
  account.visit(account.links[0])();
  return `${aCase.approvals[0].id}-link`;
}

export const scenarios = { paid: ({ stack }) => payByLink(stack) };
