import { countryOf } from '../../../policy/books/credit-note.ts';
import { type Address, address } from '../../../policy/contracts/common.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { Columns, Values } from '../../files/table/index.ts';

/** `whose` is how a heading begins, as in "Shipping city". */
export function addressColumns(whose = '') {
  const aliases = (...names: string[]) => names.map((name) => `${whose} ${name}`);
  return {
    address_line1: { type: 'text', aliases: aliases('address', 'address 1', 'address line 1', 'street', 'adres') },
    address_line2: { type: 'text', aliases: aliases('address 2', 'address line 2') },
    city: { type: 'text', aliases: aliases('city', 'town', 'plaats', 'woonplaats') },
    region: { type: 'text', aliases: aliases('region', 'province') },
    postal_code: { type: 'id', aliases: aliases('postal code', 'postcode', 'zip', 'zip code', 'pincode') },
    country: { type: 'text', aliases: aliases('country', 'country code', 'land') },
  } as const satisfies Columns;
}

export type AddressValues = Values<ReturnType<typeof addressColumns>>;

/** Undefined where too much is missing to send anything there. */
export function addressIn(values: AddressValues, { policy }: Tenant): Address | undefined {
  const {
    address_line1: line1,
    address_line2: line2,
    city,
    region,
    postal_code = '',
    country = countryOf(policy),
  } = values;
  return address.safeParse({ line1, line2, city, region, postal_code, country }).data;
}
