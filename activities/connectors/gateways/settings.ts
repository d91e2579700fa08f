import { z } from 'zod';
import { baseUrl, secret, timeoutUpTo } from '../settings.ts';

export const paymentVariables = {
  STRIPE_SECRET_KEY: secret
    .refine((given) => !given?.startsWith('pk_'), 'must be a secret or restricted key, and not the publishable one')
    .describe('Turns Stripe on. It moves real money, in a demo tenant too'),
  STRIPE_WEBHOOK_SECRET: secret.describe('That of your webhook to `PUBLIC_URL/webhooks/stripe/TENANT`'),
  STRIPE_API_URL: baseUrl
    .refine((url) => !url || new URL(url).pathname === '/', 'must have no path')
    .describe("In place of Stripe's own address"),
  RAZORPAY_KEY_ID: secret
    .refine((given) => !given?.includes(':'), 'must be the key id alone, without its secret')
    .describe('Turns Razorpay on, with its secret. It moves real money, in a demo tenant too'),
  RAZORPAY_KEY_SECRET: secret.describe("The key's secret"),
  /** The merchant makes this one up, so it may hold anything. */
  RAZORPAY_WEBHOOK_SECRET: z
    .string()
    .optional()
    .describe('That of your webhook to `PUBLIC_URL/webhooks/razorpay/TENANT`'),
  RAZORPAY_API_URL: baseUrl.describe("In place of Razorpay's own address"),
  RAZORPAY_REFUND_SPEED: z
    .enum(['normal', 'optimum'])
    .default('normal')
    .describe('`normal` takes 5 to 7 working days; `optimum` is instant where Razorpay can'),
  /** A lookup, a call and the SDK's one repeat must fit into an activity's 30 seconds. */
  PAYMENT_TIMEOUT: timeoutUpTo('9s').prefault('8s').describe('For one call to either; at most `9s`'),
};
export type PaymentVariables = z.output<z.ZodObject<typeof paymentVariables>>;
