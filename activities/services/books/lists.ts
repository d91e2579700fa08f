import { taxesOf } from '../../../policy/books/tax.ts';
import type { CreditEntry, CreditNoteView, RefundPaid, WriteOff } from '../../../policy/contracts/books.ts';
import type { NoteRow } from '../../core/books/notes.ts';
import type { Book } from './paging.ts';

/** A payment that fails after it has settled stays on its day, and is taken back on another. */
export const TENDERS = [
  { from: 'payment_attempts where tenant_id = :tenant_id', at: 'settled_at', amount: 'amount_minor' },
  { from: 'payment_attempts where tenant_id = :tenant_id', at: 'reversed_at', amount: '-amount_minor' },
];

/** Where the case `c` handed over an exchange. */
export const EXCHANGED_AT = "coalesce(c.state #>> '{exchange,collect_location_id}', c.location_id)";

export const REFUNDS: Book<Omit<RefundPaid, 'settled_at'>, RefundPaid> = {
  sources: TENDERS.map(({ from, at, amount }) => ({
    from,
    at,
    columns: `position, remedy_id, case_id, location_id, method, paid_by, handed_over_by as staff_id, provider_ref, ${amount} as amount_minor`,
  })),
  select: `select m.*, r.order_id, r.kind, n.number as credit_note_number
             from moves m join remedies r on r.id = m.remedy_id left join credit_notes n on n.remedy_id = r.id order by m.at, m.position, m.amount_minor desc`,
  items: (rows) => rows.map((row) => ({ ...row, settled_at: row.at.toISOString() })),
};

export const CREDIT_NOTES: Book<NoteRow & { number: string }, CreditNoteView> = {
  sources: [
    {
      from: `credit_notes where tenant_id = :tenant_id and number is not null
               and (cast(:order_id as text) is null or order_id = :order_id) and has_unknown_rate = coalesce(:unknown_rate, has_unknown_rate)`,
      at: 'issued_at',
      columns: 'number, order_id, case_id, total_minor, content',
    },
  ],
  select: 'select * from moves order by at, number',
  items: (rows) =>
    rows.map(({ content: { lines }, ...row }) => ({
      ...row,
      lines,
      taxes: taxesOf(lines),
      pdf_url: `/v1/credit-notes/${row.number}/pdf`,
      ubl_url: `/v1/credit-notes/${row.number}/ubl`,
    })),
};

export const CREDIT_ENTRIES: Book<CreditEntry, CreditEntry> = {
  sources: [
    {
      from: `credit_entries where tenant_id = :tenant_id and (cast(:account_number as bigint) is null
               or account_id = (select id from credit_accounts where tenant_id = :tenant_id and position = :account_number))`,
      at: 'at',
      columns: 'position, key, account_id, amount_minor, spend_id, staff_id, reverses',
    },
  ],
  select: `select m.at, m.micros, m.date, m.amount_minor, m.spend_id, m.staff_id, r.order_id,
                  a.position as account_number, right(a.id, 4) as code_ends_in, a.kind, a.customer_id,
                  case when m.reverses is not null then 'spend_reversed' when m.amount_minor < 0 then 'spent' else 'issued' end as type,
                  (select sum(e.amount_minor) from credit_entries e
                    where (e.tenant_id, e.account_id) = (a.tenant_id, a.id) and (e.at, e.position) <= (m.at, m.position)) as balance_minor
             from moves m join credit_accounts a on (a.tenant_id, a.id) = (:tenant_id, m.account_id)
                  left join payment_attempts p on p.id = m.key left join remedies r on r.id = p.remedy_id
            order by m.at, m.position`,
  items: (rows) => rows,
};

export const WRITE_OFFS = [
  {
    from: "returned_goods where tenant_id = :tenant_id and coalesce(released_as, disposition) = 'write_off'",
    at: 'coalesce(released_at, received_at)',
    qty: 'qty',
    was_sold: true,
  },
  {
    from: 'sweep_actions where tenant_id = :tenant_id and removed_qty > 0',
    at: 'applied_at',
    qty: 'removed_qty',
    was_sold: false,
  },
  {
    from: 'recall_stock where tenant_id = :tenant_id and pulled_qty > 0',
    at: 'pulled_at',
    qty: 'pulled_qty',
    was_sold: false,
  },
];

export const GOODS_WRITTEN_OFF: Book<WriteOff, WriteOff> = {
  sources: WRITE_OFFS.map(({ from, at, qty }) => ({
    from,
    at,
    columns: `position, case_id, location_id, sku, ${qty} as qty, round(${qty} * cost_minor) as cost_minor`,
  })),
  select: 'select * from moves order by at, case_id, position',
  items: (rows) => rows,
};
