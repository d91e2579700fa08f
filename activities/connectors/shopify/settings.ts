import { z } from 'zod';
import { baseUrl, locationPairs, secret, timeoutUpTo } from '../settings.ts';
import type { ShopVariables } from '../shop.ts';

/** As people copy it: the name alone, its domain, or the address of any page in the admin. */
const storeDomain = z
  .string()
  .trim()
  .toLowerCase()
  .transform((given) => given.replace(/^(https?:\/\/)?(admin\.shopify\.com\/store\/)?/, ''))
  .transform((given) => given.replace(/(\.myshopify\.com)?([/?].*)?$/, ''))
  .pipe(z.string().regex(/^[a-z\d][a-z\d-]*$/, "must be the store's own domain, such as example.myshopify.com"))
  .transform((name) => `${name}.myshopify.com`);

/** To be spread into the schema of a tenant's settings. */
export const shopifyVariables = {
  SHOPIFY_STORE: storeDomain.optional(),
  SHOPIFY_CLIENT_ID: secret,
  SHOPIFY_CLIENT_SECRET: secret,
  SHOPIFY_ACCESS_TOKEN: secret,
  SHOPIFY_LOCATIONS: locationPairs(/\d+/, '71234567').default([]),
  SHOPIFY_ONLINE_LOCATION: z.string().trim().optional(),
  SHOPIFY_API_URL: baseUrl,
  SHOPIFY_TIMEOUT: timeoutUpTo('10s').prefault('8s'),
};
export type ShopifyVariables = z.output<z.ZodObject<typeof shopifyVariables>> & Pick<ShopVariables, 'STOCK_SYSTEM'>;

export interface ShopifySettings {
  domain: string;
  origin: string;
  /** It signs the webhooks, and buys a day's token where there is no lasting one. */
  client_secret: string;
  client_id: string | undefined;
  access_token: string | undefined;
  locations: [ours: string, theirs: string][];
  online_location: string | undefined;
  /** False where another system does, whose figures Shopify's must not replace. */
  keeps_stock: boolean;
  timeout_ms: number;
}

export const neededByShopify = (given: ShopifyVariables) => ({
  SHOPIFY_STORE: given.SHOPIFY_STORE,
  SHOPIFY_CLIENT_SECRET: given.SHOPIFY_CLIENT_SECRET,
  'SHOPIFY_CLIENT_ID or SHOPIFY_ACCESS_TOKEN': given.SHOPIFY_CLIENT_ID ?? given.SHOPIFY_ACCESS_TOKEN,
});

export const missingVariables = (given: ShopifyVariables): string[] =>
  Object.entries(neededByShopify(given)).flatMap(([name, value]) => (value ? [] : name));

export function shopifySettings(given: ShopifyVariables): ShopifySettings | undefined {
  const { SHOPIFY_STORE: domain, SHOPIFY_CLIENT_SECRET: client_secret } = given;
  if (!domain || !client_secret || missingVariables(given).length > 0) return undefined;
  return {
    domain,
    origin: given.SHOPIFY_API_URL ?? `https://${domain}`,
    client_secret,
    client_id: given.SHOPIFY_CLIENT_ID,
    access_token: given.SHOPIFY_ACCESS_TOKEN,
    locations: given.SHOPIFY_LOCATIONS,
    online_location: given.SHOPIFY_ONLINE_LOCATION,
    keeps_stock: (given.STOCK_SYSTEM ?? 'shopify') === 'shopify',
    timeout_ms: given.SHOPIFY_TIMEOUT,
  };
}
