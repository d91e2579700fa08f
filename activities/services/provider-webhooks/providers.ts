import { shopifyWebhook } from '../shopify/keeper.ts';
import { easyPostWebhook } from './easypost.ts';
import { gatewayWebhook } from './payment-gateways.ts';
import type { ProviderWebhook } from './webhook.ts';

/** By the provider's name in the webhook's address. */
export const PROVIDER_WEBHOOKS: Record<string, ProviderWebhook> = {
  easypost: easyPostWebhook,
  razorpay: gatewayWebhook('razorpay'),
  shopify: shopifyWebhook,
  stripe: gatewayWebhook('stripe'),
};
