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

export const shopifyVariables = {
  SHOPIFY_STORE: storeDomain.optional().describe('Such as `example.myshopify.com`'),
  SHOPIFY_CLIENT_ID: secret.describe("The app's. With it, Makegood gets a new token every day"),
  SHOPIFY_CLIENT_SECRET: secret.describe("The app's. It also checks webhooks"),
  SHOPIFY_ACCESS_TOKEN: secret.describe('A lasting token, in place of the client id'),
  SHOPIFY_LOCATIONS: locationPairs(/\d+/, '71234567')
    .default([])
    .describe(
      "Ours and Shopify's, as `amsterdam=71234567,warehouse=71234568`. Others are paired by name, or else added",
    ),
  SHOPIFY_ONLINE_LOCATION: z
    .string()
    .trim()
    .optional()
    .describe("Where orders belong that no store sold; the tenant's `online` location if unset"),
  SHOPIFY_API_URL: baseUrl.describe("In place of the store's own address"),
  SHOPIFY_TIMEOUT: timeoutUpTo('10s').prefault('8s').describe('For one call; at most `10s`'),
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
