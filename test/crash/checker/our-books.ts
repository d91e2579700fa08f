import { Client, Connection } from '@temporalio/client';
import pg from 'pg';

// The checker imports nothing of the product. It reads the tables as an auditor would, and never the ledger's totals.

const TABLES = {
  cases: `id, tenant_id, kind, order_id, status, waiting_for, outcome, attention, last_seq, handled_seq, child_ids,
          case state ->> 'door' when 'chat' then state ->> 'opened_from_id' end as chat_id,
          state -> 'substitute' ->> 'sku' as substitute_sku,
          coalesce(state -> 'photo_file_ids', '[]') as photo_file_ids from cases`,
  claims: `id, request -> 'lines' -> 0 ->> 'sku' as sku, state ->> 'rma_status' as status,
           (state ->> 'claimed_minor')::int as claimed_minor, (state ->> 'credited_minor')::int as credited_minor
           from cases where kind = 'supplier_claim'`,
  operations: `id, status from shop_operations`,
  events: `case_id, body ->> 'event_id' as event_id from case_events where body ? 'event_id'`,
  approvals: `id, case_id, remedy_id, subject, status, roles, decided_by,
              array(select remedy_id from approval_entries where approval_id = a.id) as entry_remedy_ids from approvals a`,
  remedies: `id, case_id, order_id, kind, status, owed, amount_minor::int, approval_id, claim -> 'lines' as lines from remedies`,
  attempts: `id, remedy_id, paid_by, status, amount_minor::int, payment_ref, provider_ref from payment_attempts`,
  credits: `key, amount_minor::int from credit_entries`,
  amendments: `order_id, document ->> 'approval_id' as approval_id, (document ->> 'absorbed_minor')::int as absorbed_minor,
               coalesce((document ->> 'waived_minor')::int, 0) as waived_minor from order_amendments`,
  notes: `remedy_id, order_id, tenant_id || ' ' || year as series, serial, number, total_minor::int, content -> 'lines' as lines from credit_notes`,
  holds: `id, case_id, sku, qty::int, status from holds`,
  stock: `sku, sum(on_hand)::int as on_hand, sum(held)::int as held from stock group by sku`,
  messages: `id, case_id, recipient ->> 'phone' as phone, recipient ->> 'email' as email, topic, text, channel, copy_of,
             told_in_person_at is not null as passed_on from messages
             where audience = 'customer' and direction = 'out' order by position`,
  inbox: `sender, status from inbox`,
  issues: `id, entry_id, order_id, case_id, status from issues`,
};

async function reading(url, read) {
  // If Postgres is killed meanwhile, the query fails too.
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  try {
    await client.query('begin isolation level repeatable read read only');
    return await read(async (sql) => (await client.query(`select ${sql}`)).rows);
  } finally {
    await client.end();
  }
}

async function runningWorkflows(address, case_ids) {
  const connection = await Connection.connect({ address });
  const { workflow } = new Client({ connection });
  const statusOf = (id) =>
    workflow
      .getHandle(id)
      .describe()
      .then(
        ({ status }) => status.name,
        () => 'UNKNOWN',
      );
  const statuses = await Promise.all(case_ids.map(statusOf));
  await connection.close();
  return case_ids.filter((_, index) => statuses[index] === 'RUNNING');
}

export async function readOurBooks({ DATABASE_URL, TEMPORAL_ADDRESS }) {
  const books = await reading(DATABASE_URL, async (select) => {
    const tables = {};
    for (const [name, sql] of Object.entries(TABLES)) tables[name] = await select(sql);
    return tables;
  });
  const open = books.cases.filter(({ status }) => status !== 'closed').map(({ id }) => id);
  return { ...books, running: await runningWorkflows(TEMPORAL_ADDRESS, open) };
}

/** Only says when to look: a case that never comes to rest is the checker's to find. */
export const whatStillMoves = (url) =>
  reading(url, async (select) => {
    const moving = await select(`id from cases where status = 'running' or handled_seq < last_seq
      union all select id from payment_attempts where status in ('created', 'pending', 'unknown')
      union all select id from messages where status = 'queued'
      union all select id from shop_operations where status in ('queued', 'unknown')
      union all select id from inbox where status = 'new'
      union all select id from provider_events where due_at is not null order by id`);
    const for_staff =
      await select(`id, tenant_id from cases c where status = 'waiting' and ('customer_untold' = any(attention)
      or exists (select from shop_operations where case_id = c.id and status = 'refused')
      or exists (select from remedies r where case_id = c.id and (r.status = 'failed'
        or exists (select from payment_attempts where remedy_id = r.id and status = 'awaiting_person'))))`);
    const mailboxes = await select('tenant_id, last_uid from mailboxes');
    return { moving: moving.map(({ id }) => id).join(), for_staff, mailboxes };
  });
