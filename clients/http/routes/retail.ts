import { z } from 'zod';
import { listLocations, requireLocation } from '../../../activities/core/retail/locations.ts';
import { saveStock, stockOf } from '../../../activities/core/retail/stock.ts';
import {
  CUSTOMERS,
  type Stored,
  LOCATIONS,
  ORDERS,
  PRODUCTS,
  replaceRecord,
  SUPPLIERS,
} from '../../../activities/services/setup/retail-data.ts';
import { id, pageOf, pageQuery } from '../../../policy/contracts/common.ts';
import * as retail from '../../../policy/contracts/retail.ts';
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
  records: Stored<z.output<Input>>;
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
      ({ staff, params, body }) =>
        replaceRecord(db, record.records, staff.tenant_id, params.id, body as z.output<Input>),
    );
    api.get(
      url,
      { config: reading, schema: { ...schema, summary: `Read: ${record.noun}` } },
      async ({ staff, params }) => {
        const found = await record.records.find(db, staff.tenant_id, params.id);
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
    records: ORDERS,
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
