import type { PaymentProvider } from './capabilities/payments.ts';
import type { PaymentVariables } from './gateways/settings.ts';
import { razorpayApi } from './razorpay/api.ts';
import { razorpayPayments } from './razorpay/payments.ts';
import { razorpayWebhooks } from './razorpay/webhooks.ts';
import { stripeClient } from './stripe/account.ts';
import { stripePayments } from './stripe/payments.ts';
import { stripeWebhooks } from './stripe/webhooks.ts';

/** Those whose keys are set. Each takes webhooks once its webhook secret is set too. */
export function paymentGateways(given: PaymentVariables): PaymentProvider[] {
  const { STRIPE_WEBHOOK_SECRET: of_stripe, RAZORPAY_WEBHOOK_SECRET: of_razorpay } = given;
  const [razorpay, stripe] = [razorpayApi(given), stripeClient(given)];
  return [
    razorpay && {
      ...razorpayPayments(razorpay, given.RAZORPAY_REFUND_SPEED),
      ...(of_razorpay && { readWebhook: razorpayWebhooks(of_razorpay) }),
    },
    stripe && { ...stripePayments(stripe), ...(of_stripe && { readWebhook: stripeWebhooks(of_stripe) }) },
  ].filter((gateway) => gateway !== undefined);
}
