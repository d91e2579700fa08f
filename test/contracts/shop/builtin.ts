import { findCase } from '../../../activities/core/cases/queries.ts';
import { saveCustomer } from '../../../activities/core/retail/customers.ts';
import { findOrder } from '../../../activities/core/retail/orders.ts';
import { saveStock } from '../../../activities/core/retail/stock.ts';
import { saveOrder } from '../../../activities/core/shop/save-order.ts';
import { listMarkdowns } from '../../../activities/kinds/sweeps/record/markdowns.ts';
import { builtinShop } from '../../../activities/services/setup/builtin/index.ts';
import { paidLines } from '../../../policy/orders/paid-lines.ts';
import { unique } from '../../support/database.ts';

export const builtin = {
  open({ db, tenant, case_id }) {
    const told = (...templates) => db('messages').where({ case_id }).whereIn('template', templates);
    return {
      ...builtinShop(db),
      async sell(order, customer) {
        const [id, customer_id] = [unique('order'), unique('customer')];
        await saveCustomer(db, tenant, customer_id, customer);
        await db.transaction((trx) => saveOrder(trx, tenant, id, { ...order, customer_id }));
        return id;
      },
      shelve: (location_id, sku, on_hand) => saveStock(db, tenant.id, location_id, sku, on_hand),
      unitsOnOrder: async (id, sku) =>
        paidLines(await findOrder(db, tenant.id, id)).reduce(
          (units, line) => units + (line.sku === sku ? line.qty : 0),
          0,
        ),
      reshipments: async () => (await told('dispatch_goods')).length,
      instructions: async () => (await told('picker_swap', 'picker_skip')).length,
      async priceOf(location_id, sku, on) {
        const { items } = await listMarkdowns(db, { tenant_id: tenant.id, location_id }, { sku, on, limit: 10 });
        return items[0]?.price_minor;
      },
      flagged: async () => (await findCase(db, case_id)).state.out_of_stock_skus ?? [],
    };
  },
};
