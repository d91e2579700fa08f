import type { ProviderWebhook } from '../provider-webhook.ts';
import { easyPostWebhook } from './easypost.ts';
import { gatewayWebhook } from './payment-gateways.ts';
import { shopifyWebhook } from './shopify.ts';

/** By the provider's name in the webhook's address. */
export const PROVIDER_WEBHOOKS: Record<string, ProviderWebhook> = {
  easypost: easyPostWebhook,
  razorpay: gatewayWebhook('razorpay'),
  shopify: shopifyWebhook,
  stripe: gatewayWebhook('stripe'),
};
