import { emailOrPhone } from '../../../policy/contacts.ts';
import type {
  CustomerInput,
  FoundCustomer,
  LocationInput,
  OrderInput,
  ProductInput,
  SupplierInput,
} from '../../../policy/contracts/retail.ts';
import { statesRefunds } from '../../../policy/orders/stated-refunds.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { actOnOutsideRefunds } from '../../core/payments/refund-news.ts';
import { customerIdsByContact, findCustomer, saveCustomer } from '../../core/retail/customers.ts';
import { findLocation, saveLocation } from '../../core/retail/locations.ts';
import { searchOrders } from '../../core/retail/orders.ts';
import { findProduct, saveProduct } from '../../core/retail/products.ts';
import { findSupplier, saveSupplier } from '../../core/retail/suppliers.ts';
import { saveOrder } from '../../core/shop/save-order.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import type { Db } from '../../db/database.ts';
import { viewOrder } from '../cases/orders.ts';

/** A kind of record that a retailer replaces whole. */
export interface Stored<Input> {
  save(trx: Db, tenant_id: string, id: string, input: Input): Promise<unknown>;
  find(db: Db, tenant_id: string, id: string): Promise<object | undefined>;
  committed?(db: Db, tenant_id: string, id: string, input: Input): Promise<void>;
  /** The answer where rightly nothing was stored. */
  unstored?: object;
}

/** Returns the record as it now stands. */
export async function replaceRecord<Input>(
  db: Db,
  records: Stored<Input>,
  tenant_id: string,
  id: string,
  input: Input,
) {
  const stored = await db.transaction(async (trx) => {
    await records.save(trx, tenant_id, id, input);
    return (await records.find(trx, tenant_id, id)) ?? { id, ...records.unstored };
  });
  await records.committed?.(db, tenant_id, id, input);
  return stored;
}

export const ORDERS: Stored<OrderInput> = {
  save: async (trx, tenant_id, id, order) => saveOrder(trx, await loadTenant(trx, tenant_id), id, order),
  async committed(db, tenant_id, id, order) {
    if (statesRefunds(order)) await actOnOutsideRefunds(db, tenant_id, id);
  },
  find: viewOrder,
};

export const CUSTOMERS: Stored<CustomerInput> = {
  save: async (trx, tenant_id, id, customer) => saveCustomer(trx, await loadTenant(trx, tenant_id), id, customer),
  find: findCustomer,
  unstored: { erased: true, never_substitute: false },
};

export const PRODUCTS: Stored<ProductInput> = {
  save: saveProduct,
  find: findProduct,
};

export const LOCATIONS: Stored<LocationInput> = { save: saveLocation, find: findLocation };
export const SUPPLIERS: Stored<SupplierInput> = { save: saveSupplier, find: findSupplier };

const MOST_FOUND = 10;

/** Only by what is typed in full, so that nobody can browse. */
export async function searchCustomers(db: Db, tenant: Tenant, search: string): Promise<FoundCustomer[]> {
  const by_contact = await customerIdsByContact(db, tenant, emailOrPhone(search));
  const orders = await searchOrders(db, tenant.id, { reference: search }, MOST_FOUND);
  const buyers = orders.flatMap(({ customer_id }) => customer_id ?? []);
  return db('customers')
    .where({ tenant_id: tenant.id })
    .whereIn('id', [search, ...by_contact, ...buyers])
    .orderBy('id')
    .limit(MOST_FOUND);
}
