import { z } from 'zod';
import { listLocations, requireLocation } from '../../../activities/core/retail/locations.ts';
import { saveStock, stockOf } from '../../../activities/core/retail/stock.ts';
import { currentStock } from '../../../activities/core/shop/stock.ts';
import { allSuppliers } from '../../../activities/core/retail/suppliers.ts';
import { loadTenant } from '../../../activities/core/tenants/policies.ts';
import { lookUpOrders } from '../../../activities/services/cases/orders.ts';
import {
  CUSTOMERS,
  LOCATIONS,
  ORDERS,
  PRODUCTS,
  replaceRecord,
  searchCustomers,
  type Stored,
  SUPPLIERS,
} from '../../../activities/services/setup/retail-data.ts';
import { id, pageOf, pageQuery } from '../../../policy/contracts/common.ts';
import * as retail from '../../../policy/contracts/retail.ts';
import { notFound } from '../../../policy/refusal.ts';
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';
import { puttable } from '../validation.ts';

interface Resource<Input extends z.ZodObject> {
  noun: string;
  input: Input;
  view: z.ZodObject;
  records: Stored<z.output<Input>>;
}

export function retailRoutes(api: Api, services: HttpServices): void {
  const { db } = services;
  const routes = routesOf(api, services, 'Retail data');
  /** A record that is replaced whole by PUT and read by GET. */
  function resource<Input extends z.ZodObject>(url: string, record: Resource<Input>): void {
    routes.put(url, 'write_retail_data', `Create or replace: ${record.noun}`, {
      returns: record.view as z.ZodType,
      body: puttable<z.ZodObject>(record.input, record.view),
      handle: ({ staff, params, body }) =>
        replaceRecord(db, record.records, staff.tenant_id, params.id, body as z.output<Input>),
    });
    routes.get(url, 'read', `Read: ${record.noun}`, {
      returns: record.view as z.ZodType,
      handle: async ({ staff, params }) => {
        const found = await record.records.find(db, staff.tenant_id, params.id);
        if (!found) throw notFound(record.noun);
        return found;
      },
    });
  }
  const withId = { id: z.string() };
  const locationView = retail.locationInput.extend(withId);

  resource('/v1/orders/:id', {
    noun: 'order',
    input: retail.orderInput,
    view: retail.orderView,
    records: ORDERS,
  });
  routes.get('/v1/customers', 'read', 'Find a customer', {
    query: retail.customerSearch,
    returns: z.object({ items: z.array(retail.foundCustomer) }),
    handle: async ({ staff, query }) => ({
      items: await searchCustomers(db, await loadTenant(db, staff.tenant_id), query.search),
    }),
  });
  resource('/v1/customers/:id', {
    noun: 'customer',
    input: retail.customerInput,
    view: retail.customerInput.extend({
      ...withId,
      erased: z.literal(true).optional().describe('The person was erased, so nothing was stored'),
    }),
    records: CUSTOMERS,
  });
  resource('/v1/products/:id', {
    noun: 'product',
    input: retail.productInput,
    view: retail.productView,
    records: PRODUCTS,
  });
  resource('/v1/locations/:id', {
    noun: 'location',
    input: retail.locationInput,
    view: locationView,
    records: LOCATIONS,
  });
  resource('/v1/suppliers/:id', {
    noun: 'supplier',
    input: retail.supplierInput,
    view: retail.supplierInput.extend(withId),
    records: SUPPLIERS,
  });

  routes.get('/v1/orders', 'read', 'Up to 20 orders, by number, receipt, customer id, email or phone', {
    query: z.object({ search: id }),
    returns: pageOf(retail.orderView),
    handle: async ({ staff, query }) => ({
      items: await lookUpOrders(db, staff.tenant_id, query.search),
      next_cursor: null,
    }),
  });

  routes.get('/v1/suppliers', 'read', 'List suppliers', {
    returns: pageOf(retail.supplierInput.extend(withId)),
    handle: async ({ staff }) => ({ items: await allSuppliers(db, staff.tenant_id), next_cursor: null }),
  });

  routes.get('/v1/locations', 'read', 'List locations', {
    query: pageQuery,
    returns: pageOf(locationView),
    handle: ({ staff, query }) => listLocations(db, staff.tenant_id, query),
  });

  routes.put('/v1/stock/:location_id/:sku', 'write_retail_data', 'Set what is on hand; holds are untouched', {
    returns: retail.stockView,
    params: z.object({ location_id: id, sku: id }),
    body: puttable(retail.stockInput, retail.stockView.shape.locations.element),
    handle: async ({ staff: { tenant_id }, params: { location_id, sku }, body }) => {
      await requireLocation(db, tenant_id, location_id, 'location_id', 'not_found');
      await saveStock(db, tenant_id, location_id, sku, body.on_hand);
      return { sku, locations: await stockOf(db, tenant_id, sku) };
    },
  });
  routes.get('/v1/stock/:sku', 'read', 'Stock in every location', {
    returns: retail.stockView,
    params: z.object({ sku: id }),
    handle: ({ staff, params: { sku } }) => currentStock(db, staff.tenant_id, sku),
  });
}
