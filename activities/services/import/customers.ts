import { id } from '../../../policy/contracts/common.ts';
import { parseOrRefuse } from '../../../policy/contracts/parse.ts';
import { customerInput } from '../../../policy/contracts/retail.ts';
import { addressInWords } from '../../../policy/messages/goods.ts';
import { Refusal, refuseField } from '../../../policy/refusal.ts';
import { buyerId } from '../../core/retail/buyers.ts';
import { guestId, lockCustomer, saveCustomer } from '../../core/retail/customers.ts';
import type { Columns } from '../../files/table/index.ts';
import { addressColumns, addressIn } from './addresses.ts';
import { eachRecord, type ImportContext, type Importer, stated } from './importer.ts';

export const CUSTOMER_ALIASES = ['customer number', 'customer no', 'client id', 'klantnummer'];
export const EMAIL = { type: 'text', aliases: ['email address', 'customer email'] } as const;
export const PHONE = {
  type: 'id',
  aliases: ['phone number', 'customer phone', 'mobile', 'telephone', 'telefoon'],
} as const;

export const CUSTOMER_COLUMNS = {
  ...addressColumns(),
  customer_id: { type: 'id', aliases: [...CUSTOMER_ALIASES, 'id'] },
  name: { type: 'text', aliases: ['full name', 'customer name', 'naam'] },
  first_name: { type: 'text', aliases: ['given name'] },
  last_name: { type: 'text', aliases: ['surname', 'family name'] },
  email: EMAIL,
  phone: PHONE,
  language: { type: 'text', aliases: ['locale'] },
  never_substitute: { type: 'boolean' },
} as const satisfies Columns;

const customerRow = customerInput.extend({ customer_id: id });

export const customerImporter = ({ tenant }: ImportContext): Importer<typeof CUSTOMER_COLUMNS> => ({
  columns: CUSTOMER_COLUMNS,
  review({ headings }) {
    if (headings.customer_id ?? headings.email ?? headings.phone) return;
    const problem = { field: 'column_map.customer_id', cause: 'the file has no such column' };
    throw new Refusal('invalid', 'The file has no column customer_id, email or phone.', [problem]);
  },
  keyOf: (values) => values.customer_id ?? guestId(tenant, values) ?? '',
  save: eachRecord('customers', async (trx, key, said) => {
    if (key === '') throw refuseField('customer_id', 'is empty');
    const row = said(undefined);
    const customer_id = row.customer_id ?? (await buyerId(trx, tenant, row)) ?? key;
    const stored = await lockCustomer(trx, tenant.id, customer_id);
    const { first_name, last_name, ...values } = said(stored);
    // Half a name does not replace a whole one.
    const parts = [first_name, last_name].filter(Boolean);
    const name = values.name ?? (parts.length === 2 || !stored?.name ? parts.join(' ') || undefined : undefined);
    const given = {
      ...values,
      customer_id,
      name,
      language: values.language?.replace('_', '-'),
      address: addressIn(values, tenant),
    };
    const customer = parseOrRefuse(customerRow, { ...stored, ...stated(given) });
    const { email, phone, address } = customer;
    const shown = { id: customer_id, name: customer.name, email, phone, address: address && addressInWords(address) };
    return [await saveCustomer(trx, tenant, customer_id, customer), shown];
  }),
});
