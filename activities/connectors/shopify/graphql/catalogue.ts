import { z } from 'zod';
import {
  ADDRESS,
  connection,
  decimal,
  laterPages,
  listing,
  mailingAddress,
  numericId,
  operation,
  PAGE,
  reference,
  single,
} from './operation.ts';

export const CUSTOMER = `id firstName lastName locale
  defaultEmailAddress { emailAddress } defaultPhoneNumber { phoneNumber } defaultAddress { ${ADDRESS} phone }`;

export const customer = z.object({
  id: numericId,
  firstName: z.string().nullable(),
  lastName: z.string().nullable(),
  locale: z.string(),
  defaultEmailAddress: z.object({ emailAddress: z.string() }).nullable(),
  defaultPhoneNumber: z.object({ phoneNumber: z.string() }).nullable(),
  defaultAddress: mailingAddress.extend({ phone: z.string().nullable() }).nullable(),
});
export type ShopifyCustomer = z.infer<typeof customer>;

export const CUSTOMERS = listing('customers', CUSTOMER, customer);
export const ONE_CUSTOMER = single('customer', CUSTOMER, customer);

const LEVEL = 'location { id } quantities(names: ["available"]) { name quantity }';

const level = z
  .object({ location: reference, quantities: z.array(z.object({ name: z.string(), quantity: z.int() })) })
  .transform(({ location, quantities }) => ({
    location_id: location.id,
    available: quantities.find(({ name }) => name === 'available')?.quantity ?? 0,
  }));

const VARIANT = `id sku title barcode price selectedOptions { name value }
  product { id title productType isGiftCard hasOnlyDefaultVariant status }
  inventoryItem { id tracked duplicateSkuCount unitCost { amount } inventoryLevels(first: 10) { nodes { ${LEVEL} } ${PAGE} } }`;

const variant = z.object({
  id: numericId,
  sku: z.string().nullable(),
  title: z.string(),
  barcode: z.string().nullable(),
  price: decimal,
  selectedOptions: z.array(z.object({ name: z.string(), value: z.string() })),
  product: z.object({
    id: numericId,
    title: z.string(),
    productType: z.string(),
    isGiftCard: z.boolean(),
    hasOnlyDefaultVariant: z.boolean(),
    status: z.string(),
  }),
  inventoryItem: z.object({
    id: numericId,
    tracked: z.boolean(),
    duplicateSkuCount: z.int(),
    unitCost: z.object({ amount: decimal }).nullable(),
    inventoryLevels: connection(level),
  }),
});
export type ShopifyVariant = z.infer<typeof variant>;

export const VARIANTS = listing('productVariants', VARIANT, variant);
export const MORE_LEVELS = laterPages('InventoryItem', 'inventoryLevels', LEVEL, level);

export const VARIANTS_OF_ITEM = single(
  'inventoryItem',
  `variants(first: 10) { nodes { ${VARIANT} } }`,
  z.object({ variants: z.object({ nodes: z.array(variant) }).nullable() }),
);

const location = z.object({
  id: numericId,
  name: z.string(),
  isActive: z.boolean(),
  fulfillsOnlineOrders: z.boolean(),
});
export type ShopifyLocation = z.infer<typeof location>;

export const LOCATIONS = operation(
  `query Locations($after: String) {
    locations(first: 100, after: $after, includeInactive: true, includeLegacy: true) {
      nodes { id name isActive fulfillsOnlineOrders } ${PAGE}
    }
  }`,
  z.object({ locations: connection(location) }).transform(({ locations }) => locations),
);
