import { rowsOf } from '../../activities/db/database.ts';

// Large tables are copies of rows that the product itself wrote, so they keep up with the schema.

/** Adds `count` copies of the row with this id. `changes` are SQL for some columns, in which `n` counts from 0. */
export async function copyRow(
  db,
  table: string,
  id: string,
  count: number,
  changes: Record<string, string>,
  key = 'id',
) {
  const columns = await db('information_schema.columns')
    .where({ table_schema: 'public', table_name: table, is_generated: 'NEVER', is_identity: 'NO' })
    .pluck('column_name');
  await db.transaction(async (trx) => {
    // Skips the foreign keys, which would be checked row by row.
    await trx.raw('set local session_replication_role = replica');
    await trx.raw(
      `with original as materialized (select * from ${table} where ${key} = ?)
       insert into ${table} (${columns.join()}) select ${columns.map((name) => changes[name] ?? name).join()}
         from original, generate_series(0, ${count - 1}) n`,
      [id],
    );
  });
}

/** Building an index afterwards is much quicker than keeping it up row by row. */
export async function withoutIndexes(db, table: string, fill: () => Promise<void>) {
  const indexes = await rowsOf<{ name: string; definition: string }>(
    db,
    `select indexrelid::regclass::text as name, pg_get_indexdef(indexrelid) as definition
       from pg_index where indrelid = cast(:table as regclass) and not indisunique`,
    { table },
  );
  for (const { name } of indexes) await db.raw(`drop index ${name}`);
  await fill();
  await Promise.all(indexes.map(({ definition }) => db.raw(`set local maintenance_work_mem = '256MB'; ${definition}`)));
}

/** Stores `count` sales like the shop's usual one, each to a customer of its own. Returns them. */
export async function sellMany(shop, count: number, fields = {}) {
  const order = await shop.sell(fields);
  const customer_id = `'${order.customer_id}-' || n`;
  await copyRow(shop.db, 'customers', order.customer_id, count, {
    id: customer_id,
    email: 'n || email',
    email_key: 'n || email_key',
  });
  await copyRow(shop.db, 'orders', order.id, count, {
    id: "id || '-' || n",
    customer_id,
    document: `document || jsonb_build_object('customer_id', ${customer_id})`,
  });
  await shop.db.raw('analyze customers, orders');
  return Array.from({ length: count }, (_, n) => ({ ...order, id: `${order.id}-${n}` }));
}

/** Well above the cap, so that its return waits for a supervisor. */
export const DEAR = { lines: [{ unit_price_minor: 90_000 }] };
