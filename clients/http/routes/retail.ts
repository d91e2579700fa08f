import { z } from 'zod';
import { actOnOutsideRefunds } from '../../../activities/core/payments/refund-news.ts';
import { findCustomer, saveCustomer } from '../../../activities/core/retail/customers.ts';
import {
  findLocation,
  listLocations,
  requireLocation,
  saveLocation,
} from '../../../activities/core/retail/locations.ts';
import { productsBySku, saveProduct } from '../../../activities/core/retail/products.ts';
import { saveStock, stockOf } from '../../../activities/core/retail/stock.ts';
import { findSupplier, saveSupplier } from '../../../activities/core/retail/suppliers.ts';
import { saveOrder } from '../../../activities/core/shop/save-order.ts';
import { loadTenant } from '../../../activities/core/tenants/policies.ts';
import type { Db } from '../../../activities/db/database.ts';
import { viewOrder } from '../../../activities/services/cases/orders.ts';
import { id, pageOf, pageQuery } from '../../../policy/contracts/common.ts';
import * as retail from '../../../policy/contracts/retail.ts';
import { statesRefunds } from '../../../policy/orders/stated-refunds.ts';
import { notFound } from '../../../policy/refusal.ts';
import { type Api, type HttpServices, idParams } from '../api.ts';
import { puttable } from '../validation.ts';

const tags = ['Retail data'];
const reading = { permission: 'read' } as const;
const writing = { permission: 'write_retail_data' } as const;

interface Resource<Input extends z.ZodObject> {
  noun: string;
  input: Input;
  view: z.ZodObject;
  save(trx: Db, tenant_id: string, id: string, input: z.output<Input>): Promise<unknown>;
  committed?(tenant_id: string, id: string, input: z.output<Input>): Promise<void>;
  find(db: Db, tenant_id: string, id: string): Promise<object | undefined>;
  /** The answer to a PUT that rightly stored nothing. */
  unstored?: object;
}

export function retailRoutes(api: Api, { db }: HttpServices): void {
  /** A record that is replaced whole by PUT and read by GET. */
  function resource<Input extends z.ZodObject>(url: string, record: Resource<Input>): void {
    const schema = { tags, params: idParams, response: { 200: record.view as z.ZodType } };
    api.put(
      url,
      {
        config: writing,
        schema: {
          ...schema,
          summary: `Create or replace: ${record.noun}`,
          body: puttable<z.ZodObject>(record.input, record.view),
        },
      },
      async ({ staff, params, body }) => {
        const input = body as z.output<Input>;
        const stored = await db.transaction(async (trx) => {
          await record.save(trx, staff.tenant_id, params.id, input);
          return (await record.find(trx, staff.tenant_id, params.id)) ?? { id: params.id, ...record.unstored };
        });
        await record.committed?.(staff.tenant_id, params.id, input);
        return stored;
      },
    );
    api.get(
      url,
      { config: reading, schema: { ...schema, summary: `Read: ${record.noun}` } },
      async ({ staff, params }) => {
        const found = await record.find(db, staff.tenant_id, params.id);
        if (!found) throw notFound(record.noun);
        return found;
      },
    );
  }
  const withId = { id: z.string() };
  const locationView = retail.locationInput.extend(withId);

  resource('/v1/orders/:id', {
    noun: 'order',
    input: retail.orderInput,
    view: retail.orderView,
    save: async (trx, tenant_id, order_id, order) => saveOrder(trx, await loadTenant(trx, tenant_id), order_id, order),
    async committed(tenant_id, order_id, order) {
      if (statesRefunds(order)) await actOnOutsideRefunds(db, tenant_id, order_id);
    },
    find: viewOrder,
  });
  resource('/v1/customers/:id', {
    noun: 'customer',
    input: retail.customerInput,
    view: retail.customerInput.extend({
      ...withId,
      erased: z.literal(true).optional().describe('The person was erased, so nothing was stored'),
    }),
    unstored: { erased: true, never_substitute: false },
    save: async (trx, tenant_id, customer_id, customer) =>
      saveCustomer(trx, await loadTenant(trx, tenant_id), customer_id, customer),
    find: findCustomer,
  });
  resource('/v1/products/:id', {
    noun: 'product',
    input: retail.productInput,
    view: retail.productView,
    save: saveProduct,
    find: async (from, tenant_id, sku) => (await productsBySku(from, tenant_id, [sku])).get(sku),
  });
  resource('/v1/locations/:id', {
    noun: 'location',
    input: retail.locationInput,
    view: locationView,
    save: saveLocation,
    find: findLocation,
  });
  resource('/v1/suppliers/:id', {
    noun: 'supplier',
    input: retail.supplierInput,
    view: retail.supplierInput.extend(withId),
    save: saveSupplier,
    find: findSupplier,
  });

  api.get(
    '/v1/locations',
    {
      config: reading,
      schema: { tags, summary: 'List locations', querystring: pageQuery, response: { 200: pageOf(locationView) } },
    },
    ({ staff, query }) => listLocations(db, staff.tenant_id, query),
  );

  const stock = { tags, response: { 200: retail.stockView } };
  api.put(
    '/v1/stock/:location_id/:sku',
    {
      config: writing,
      schema: {
        ...stock,
        summary: 'Set what is on hand; holds are untouched',
        params: z.object({ location_id: id, sku: id }),
        body: puttable(retail.stockInput, retail.stockView.shape.locations.element),
      },
    },
    async ({ staff: { tenant_id }, params: { location_id, sku }, body }) => {
      await requireLocation(db, tenant_id, location_id, 'location_id', 'not_found');
      await saveStock(db, tenant_id, location_id, sku, body.on_hand);
      return { sku, locations: await stockOf(db, tenant_id, sku) };
    },
  );
  api.get(
    '/v1/stock/:sku',
    { config: reading, schema: { ...stock, summary: 'Stock in every location', params: z.object({ sku: id }) } },
    async ({ staff, params: { sku } }) => ({ sku, locations: await stockOf(db, staff.tenant_id, sku) }),
  );
}
