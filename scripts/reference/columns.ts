import type { Columns } from '../../activities/files/table/index.ts';
import { EXPORT_COLUMNS } from '../../activities/kinds/sweeps/record/exports.ts';
import { CUSTOMER_COLUMNS } from '../../activities/services/import/customers.ts';
import { LOCATION_COLUMNS } from '../../activities/services/import/locations.ts';
import { orderColumns } from '../../activities/services/import/order-columns.ts';
import { productColumns } from '../../activities/services/import/products.ts';
import { STAFF_COLUMNS } from '../../activities/services/import/staff.ts';
import { stockColumns } from '../../activities/services/import/stock.ts';
import { SUPPLIER_COLUMNS } from '../../activities/services/import/suppliers.ts';
import type { ImportKind } from '../../policy/contracts/imports.ts';
import { code, table } from './markdown.ts';

const IMPORTS: Record<ImportKind, Columns> = {
  orders: orderColumns({}, true),
  products: productColumns(),
  stock: stockColumns(false, undefined),
  customers: CUSTOMER_COLUMNS,
  locations: LOCATION_COLUMNS,
  suppliers: SUPPLIER_COLUMNS,
  staff: STAFF_COLUMNS,
};

export const columns = () => [
  '# Columns',
  'Case, spaces and punctuation in a heading do not matter. A required column may be given as a default. [Files](files.md) says how they are read.',
  ...Object.entries({ ...IMPORTS, "A sweep's export": EXPORT_COLUMNS }).flatMap(([kind, all]) => [
    `## ${kind}`,
    table(
      ['Column', 'Holds', 'Also known as'],
      Object.entries<Columns[string]>(all).map(([name, { type, required, aliases = [] }]) => [
        code(name),
        type.replace(/^\w+_day$/, 'date or month') + (required ? ', required' : ''),
        aliases.join(', '),
      ]),
    ),
  ]),
];
