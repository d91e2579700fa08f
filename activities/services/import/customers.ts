import { id } from '../../../policy/contracts/common.ts';
import { parseOrRefuse } from '../../../policy/contracts/parse.ts';
import { customerInput } from '../../../policy/contracts/retail.ts';
import { lockCustomer, saveCustomer } from '../../core/retail/customers.ts';
import type { Columns } from '../../files/table/index.ts';
import {
  countSaved,
  type ImportContext,
  type Importer,
  mergeRepeats,
  orUnusable,
  stated,
  without,
} from './importer.ts';

export const CUSTOMER_ALIASES = ['customer number', 'customer no', 'client id'];
export const EMAIL = { type: 'text', aliases: ['email address', 'customer email'] } as const;
export const PHONE = { type: 'id', aliases: ['phone number', 'customer phone', 'mobile', 'telephone'] } as const;

const COLUMNS = {
  customer_id: { type: 'id', required: true, aliases: [...CUSTOMER_ALIASES, 'id'] },
  name: { type: 'text', aliases: ['full name', 'customer name'] },
  first_name: { type: 'text', aliases: ['given name'] },
  last_name: { type: 'text', aliases: ['surname', 'family name'] },
  email: EMAIL,
  phone: PHONE,
  language: { type: 'text', aliases: ['locale'] },
  never_substitute: { type: 'boolean' },
} as const satisfies Columns;

const customerRow = customerInput.extend({ customer_id: id });

export const customerImporter = ({ tenant }: ImportContext): Importer<typeof COLUMNS> => ({
  columns: COLUMNS,
  keyOf: (values) => values.customer_id,
  async save(trx, { key, rows, assumed }, outcomes) {
    const merged = mergeRepeats(rows, outcomes);
    if (!merged) return;
    await orUnusable(merged.rows, outcomes, async () => {
      const stored = await lockCustomer(trx, tenant.id, key);
      const { first_name, last_name, ...values } = without(merged.values, stored ? assumed : []);
      // Half a name does not replace a whole one.
      const parts = [first_name, last_name].filter(Boolean);
      const name = values.name ?? (parts.length === 2 || !stored?.name ? parts.join(' ') || undefined : undefined);
      const language = values.language?.replace('_', '-');
      const customer = parseOrRefuse(customerRow, {
        ...stored,
        ...stated({ ...values, customer_id: key, name, language }),
      });
      countSaved('customers', await saveCustomer(trx, tenant, key, customer), merged.rows, outcomes);
    });
  },
});
