import { readFile } from 'node:fs/promises';
import { parse } from 'yaml';
import { z } from 'zod';
import type { Page, PageQuery } from '../../../policy/contracts/common.ts';
import {
  customerInput,
  orderInput,
  paymentMethod,
  productInput,
  type ProductInput,
  supplierInput,
} from '../../../policy/contracts/retail.ts';
import type { DemoMail, DemoTour } from '../../../policy/contracts/setup.ts';
import { sum } from '../../../policy/money.ts';
import { notFound } from '../../../policy/refusal.ts';
import { before } from '../../../policy/time.ts';
import type { MessageRow } from '../../connectors/capabilities/message.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { customerUrl, isWithItsCustomer } from '../../core/outbox/customer-links.ts';
import { saveCustomer } from '../../core/retail/customers.ts';
import { requireLocation } from '../../core/retail/locations.ts';
import { findOrder } from '../../core/retail/orders.ts';
import { saveProduct } from '../../core/retail/products.ts';
import { saveStock } from '../../core/retail/stock.ts';
import { saveSupplier } from '../../core/retail/suppliers.ts';
import { saveOrder } from '../../core/shop/save-order.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { type Db, readPage } from '../../db/database.ts';
import { DEMO_TENANTS, demoPolicyPath, type DemoTenant } from './tenants.ts';

// What a demo shop has to click on. It is all made up, and kept beside the shop's policy.

const goods = z.object({
  suppliers: z.record(z.string(), supplierInput),
  stocked_at: z.array(z.string()),
  products: z.record(z.string(), productInput.extend({ sizes: z.array(z.string()).default([]) })),
  customers: z.record(z.string(), customerInput),
  sales: z.record(
    z.string(),
    z.object({
      at: z.string(),
      days_ago: z.number(),
      customer: z.string(),
      paid_by: paymentMethod,
      lines: z.record(z.string(), z.number()),
      try: z.string(),
    }),
  ),
});

const goodsOf = async (tenant_id: string) =>
  goods.parse(parse(await readFile(`${demoPolicyPath(tenant_id)}/demo.yaml`, 'utf8')));

/** Leaves alone a shop that has any product. */
export async function stockDemoShop(db: Db, tenant_id: DemoTenant): Promise<void> {
  const [tenant, { suppliers, stocked_at, products, customers, sales }] = [
    await loadTenant(db, tenant_id),
    await goodsOf(tenant_id),
  ];
  await db.transaction(async (trx) => {
    if (!tenant.demo || (await trx('products').where({ tenant_id }).first('sku'))) return;
    for (const [id, supplier] of Object.entries(suppliers)) await saveSupplier(trx, tenant_id, id, supplier);
    for (const [id, customer] of Object.entries(customers)) await saveCustomer(trx, tenant, id, customer);

    const variants = new Map(
      Object.entries(products).flatMap(([style_id, { sizes, ...product }]): [string, ProductInput][] =>
        sizes.length === 0
          ? [[style_id, product]]
          : sizes.map((size) => [
              `${style_id}-${size}`,
              { ...product, style_id, size, name: `${product.name} ${size}` },
            ]),
      ),
    );
    for (const [index, [sku, product]] of [...variants].entries()) {
      await saveProduct(trx, tenant_id, sku, product);
      // Here and there a gap, so that an exchange needs another store.
      for (const [place, location_id] of stocked_at.entries())
        await saveStock(trx, tenant_id, location_id, sku, ((index + place + 1) % 5) * 3);
    }

    for (const [id, { at, days_ago, customer, paid_by, lines: bought }] of Object.entries(sales)) {
      const lines = Object.entries(bought).map(([sku, qty], index) => ({
        line_id: `${index + 1}`,
        sku,
        qty,
        name: variants.get(sku)?.name,
        unit_price_minor: variants.get(sku)?.price_minor ?? 0,
      }));
      const is_online = (await requireLocation(trx, tenant_id, at)).kind === 'online';
      const placed_at = before(new Date(), `${days_ago}d`).toISOString();
      await saveOrder(
        trx,
        tenant,
        id,
        orderInput.parse({
          customer_id: customer,
          location_id: at,
          channel: is_online ? 'online' : 'store',
          currency: tenant.policy.currency,
          status: 'delivered',
          placed_at,
          delivered_at: placed_at,
          lines,
          payments: [
            { method: paid_by, amount_minor: sum(lines.map(({ qty, unit_price_minor }) => qty * unit_price_minor)) },
          ],
          shipping_address: is_online ? customers[customer]?.address : null,
        }),
      );
    }
  });
}

/** A real tenant has none of this. */
async function requireDemo(db: Db, tenant_id: string): Promise<void> {
  if (!(await loadTenant(db, tenant_id)).demo) throw notFound('demo');
}

export async function salesToTry(db: Db, tenant_id: string): Promise<DemoTour['sales']> {
  await requireDemo(db, tenant_id);
  if (!Object.hasOwn(DEMO_TENANTS, tenant_id)) return [];
  const { sales, customers } = await goodsOf(tenant_id);
  const orders = await Promise.all(Object.keys(sales).map((id) => findOrder(db, tenant_id, id)));
  return orders.flatMap((order) => {
    const sale = order && sales[order.id];
    const email = customers[sale?.customer ?? '']?.email ?? '';
    return sale
      ? { number: order.id, location_id: sale.at, email, try: sale.try, is_online: order.channel === 'online' }
      : [];
  });
}

/** What the local transport would have sent, newest first. */
export async function demoMailbox(
  { db, connectors }: CommandContext,
  tenant_id: string,
  query: PageQuery,
): Promise<Page<DemoMail>> {
  await requireDemo(db, tenant_id);
  const page = await readPage<MessageRow>(db('messages').where({ tenant_id, transport: 'local' }), query, 'desc');
  const cases = await db('cases').whereIn(
    'id',
    page.items.flatMap(({ case_id }) => case_id ?? []),
  );
  const items = page.items.map((message): DemoMail => {
    const { id, channel, subject, text, file_ids, created_at } = message;
    const aCase = isWithItsCustomer(message) && cases.find((one) => one.id === message.case_id);
    const to =
      message.audience === 'staff'
        ? message.recipient.role
        : channel === 'email'
          ? message.recipient.email
          : message.recipient.phone;
    return {
      id,
      channel,
      subject,
      text,
      file_ids,
      at: created_at.toISOString(),
      to: to ?? '',
      customer_url: aCase ? customerUrl(connectors.publicUrl(), aCase) : null,
    };
  });
  return { ...page, items };
}
