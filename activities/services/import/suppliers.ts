import { id } from '../../../policy/contracts/common.ts';
import { parseOrRefuse } from '../../../policy/contracts/parse.ts';
import { supplierInput } from '../../../policy/contracts/retail.ts';
import { idFrom } from '../../../policy/names.ts';
import { findSupplier, saveSupplier } from '../../core/retail/suppliers.ts';
import type { Columns } from '../../files/table/index.ts';
import { eachRecord, type ImportContext, type Importer, stated } from './importer.ts';
import { loadSuppliers } from './named-records.ts';

export const SUPPLIER_COLUMNS = {
  supplier_id: { type: 'id', aliases: ['supplier code', 'supplier number', 'vendor id', 'code', 'id'] },
  name: {
    type: 'text',
    required: true,
    aliases: ['supplier name', 'supplier', 'vendor name', 'vendor', 'company', 'leverancier', 'naam'],
  },
  email: { type: 'text', aliases: ['email address', 'claims email', 'contact email'] },
  language: { type: 'text' },
  credit_pct: { type: 'percent', aliases: ['credit %'] },
  respond_within: { type: 'text' },
} as const satisfies Columns;

const supplierRow = supplierInput.extend({ supplier_id: id });

export async function supplierImporter(context: ImportContext): Promise<Importer<typeof SUPPLIER_COLUMNS>> {
  const { tenant } = context;
  const known = await loadSuppliers(context);
  return {
    columns: SUPPLIER_COLUMNS,
    keyOf: ({ supplier_id, name }) => supplier_id ?? (name && (known.find(name)?.id ?? idFrom(name))),
    save: eachRecord('suppliers', async (trx, key, said) => {
      const stored = await findSupplier(trx, tenant.id, key);
      const { credit_pct, respond_within, ...values } = said(stored);
      const claim_terms = { ...stored?.claim_terms, ...stated({ credit_pct, respond_within }) };
      const { supplier_id: _, ...supplier } = parseOrRefuse(supplierRow, {
        ...stored,
        ...values,
        claim_terms,
        supplier_id: key,
      });
      return [
        await saveSupplier(trx, tenant.id, key, supplier),
        { id: key, name: supplier.name, email: supplier.email },
      ];
    }),
  };
}
