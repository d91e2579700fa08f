import { type Address, address, email, language, phone } from '../../../../policy/contracts/common.ts';
import type { CustomerInput, ProductInput } from '../../../../policy/contracts/retail.ts';
import { sizeAndOptions } from '../../../../policy/orders/product-facts.ts';
import type { ShopifyCustomer, ShopifyVariant } from '../graphql/catalogue.ts';
import type { MailingAddress } from '../graphql/operation.ts';
import { minorUnitsOf } from './money.ts';

/** Shopify does not ask for a SKU, so a variant without one goes by its id. */
export const skuOf = (sku: string | null, variant_id: string): string => sku?.trim() || `variant-${variant_id}`;
export const variantIdIn = (sku: string): string | undefined => /^variant-(\d+)$/.exec(sku)?.[1];

/** Null where too much is missing to send anything there. */
export function toAddress(given: MailingAddress | null): Address | null {
  const { address1: line1, address2, city, provinceCode: region, zip, countryCodeV2: country } = given ?? {};
  return (
    address.safeParse({ line1, line2: address2 || null, city, region, postal_code: zip ?? '', country }).data ?? null
  );
}

/** Our addresses hold a country or region as it was typed, and Shopify has one field for a code and one for a name. */
export const fromAddress = ({ line1, line2, city, region, postal_code, country }: Address) => ({
  address1: line1,
  address2: line2 ?? null,
  city,
  zip: postal_code,
  ...(/^[a-z]{2}$/i.test(country) ? { countryCode: country.toUpperCase() } : { country }),
  ...(region && (region.length <= 3 ? { provinceCode: region.toUpperCase() } : { province: region })),
});

/** A contact that we could not use is left out, and does not cost the customer their record. */
export const toCustomer = (given: ShopifyCustomer): Omit<CustomerInput, 'never_substitute'> => ({
  name: [given.firstName, given.lastName].filter(Boolean).join(' ') || null,
  email: email.safeParse(given.defaultEmailAddress?.emailAddress).data,
  phone: phone.safeParse(given.defaultPhoneNumber?.phoneNumber ?? given.defaultAddress?.phone).data,
  language: language.safeParse(given.locale).data,
  address: toAddress(given.defaultAddress) ?? undefined,
});

type Described = Pick<
  ProductInput,
  'name' | 'price_minor' | 'cost_minor' | 'category' | 'barcode' | 'style_id' | 'size' | 'options'
>;

export function toProduct(
  { product, title, price, barcode, selectedOptions, inventoryItem: { unitCost } }: ShopifyVariant,
  currency: string,
): Described {
  return {
    name: product.hasOnlyDefaultVariant ? product.title : `${product.title} - ${title}`,
    price_minor: minorUnitsOf(currency)(price),
    ...(unitCost && { cost_minor: minorUnitsOf(currency)(unitCost.amount) }),
    category: product.isGiftCard ? 'gift-cards' : product.productType || null,
    barcode: barcode || null,
    style_id: product.id,
    ...sizeAndOptions(product.hasOnlyDefaultVariant ? [] : selectedOptions),
  };
}

export const isOnSale = ({ product }: ShopifyVariant): boolean => ['ACTIVE', 'UNLISTED'].includes(product.status);
