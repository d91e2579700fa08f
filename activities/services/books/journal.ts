import { journalEntry, type Movement } from '../../../policy/books/journal.ts';
import type { AccountName } from '../../../policy/books/settings.ts';
import { rateInWords } from '../../../policy/books/tax.ts';
import type { JournalLine } from '../../../policy/contracts/books.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import { derivedId } from '../../files/hashes.ts';
import { EXCHANGED_AT, TENDERS, WRITE_OFFS } from './lists.ts';
import type { Book, Source } from './paging.ts';

const source = (
  { from, at }: Pick<Source, 'from' | 'at'>,
  subject: string,
  movement: string,
  { order_id = 'null', location_id = 'null', number = 'null' } = {},
): Source => ({
  from,
  at,
  columns: `${subject} as subject, jsonb_build_object(${movement}) as movement, ${order_id} as order_id,
            cast(${location_id} as text) as location_id, cast(${number} as text) as number`,
});

const SOURCES = [
  source(
    { from: 'credit_notes where tenant_id = :tenant_id', at: 'issued_at' },
    'remedy_id',
    "'type', 'credited', 'lines', content -> 'lines'",
    {
      order_id: 'order_id',
      number: 'number',
    },
  ),
  ...TENDERS.map((tenders) =>
    source(
      tenders,
      'remedy_id',
      `'type', 'paid', 'account', account, 'method', method, 'paid_by', paid_by, 'amount_minor', ${tenders.amount}`,
      {
        order_id: '(select order_id from remedies where id = remedy_id)',
        location_id: 'location_id',
      },
    ),
  ),
  source(
    {
      from: "order_amendments where tenant_id = :tenant_id and document -> 'waived_minor' is null",
      at: "instant(document ->> 'at')",
    },
    "'amendment ' || position",
    "'type', 'amended', 'amendment', document",
    { order_id: 'order_id', location_id: `(select ${EXCHANGED_AT} from cases c where c.id = document ->> 'case_id')` },
  ),
  source(
    { from: 'credit_entries e where tenant_id = :tenant_id and (amount_minor < 0 or reverses is not null)', at: 'at' },
    'key',
    "'type', 'spent', 'amount_minor', -amount_minor, 'kind', (select kind from credit_accounts a where (a.tenant_id, a.id) = (e.tenant_id, e.account_id))",
  ),
  ...WRITE_OFFS.map((goods) =>
    source(
      goods,
      "case_id || ' goods'",
      `'type', 'written_off', 'was_sold', ${goods.was_sold}, 'amount_minor', coalesce(round(${goods.qty} * cost_minor), 0)`,
      {
        order_id: goods.was_sold ? 'order_id' : 'null',
        location_id: 'location_id',
      },
    ),
  ),
  source(
    {
      from: "cases where tenant_id = :tenant_id and kind = 'supplier_claim' and state ->> 'rma_status' = 'credited'",
      at: "instant(state ->> 'changed_at')",
    },
    'id',
    "'type', 'supplier_credited', 'amount_minor', state -> 'credited_minor'",
    { order_id: 'order_id', location_id: 'location_id' },
  ),
];

function describe(movements: Movement[]): string {
  const first = movements.find(({ type }) => type === 'credited') ?? movements[0];
  switch (first?.type) {
    case 'paid':
      return first.amount_minor < 0 ? 'Refund failed' : first.account === 'goodwill' ? 'Goodwill' : 'Refund paid';
    case 'amended':
      return first.amendment.lines.length > 0 ? 'Exchange' : 'Price difference';
    case 'spent':
      return first.amount_minor < 0 ? 'Spend reversed' : 'Credit spent';
    case 'written_off':
      return 'Write-off';
    case 'supplier_credited':
      return 'Supplier credit';
    default:
      return 'Refund';
  }
}

/** Newest first. An entry keeps the codes of its own day, so that a past day never changes. */
const accountCodes = (db: Db, tenant_id: string) =>
  rowsOf<{ since: Date; codes: Partial<Record<AccountName, string>> | null }>(
    db,
    `select created_at as since, document -> 'books' -> 'accounts' as codes from policies where tenant_id = :tenant_id order by version desc`,
    { tenant_id },
  );

interface Entry extends Pick<JournalLine, 'order_id' | 'location_id' | 'credit_note_number'> {
  subject: string;
  movements: Movement[];
}

/** Nothing of it is stored. What one transaction did for one remedy is one entry. */
export const JOURNAL: Book<Entry, JournalLine> = {
  sources: SOURCES,
  select: `select at, micros, date, subject, jsonb_agg(movement order by movement ->> 'type', movement ->> 'account') as movements,
                  max(order_id) as order_id, max(location_id) as location_id, max(number) as credit_note_number
             from moves group by at, micros, date, subject order by at, subject`,
  async items(entries, db, tenant) {
    const versions = await accountCodes(db, tenant.id);
    return entries.flatMap(({ at, micros, date, subject, movements, order_id, location_id, credit_note_number }) => {
      const codes = versions.find(({ since }) => since <= at)?.codes;
      const [entry_id, description] = [derivedId(subject, String(micros)).slice(0, 16), describe(movements)];
      return journalEntry(movements).map(({ name, amount_minor, rate_pct }) => ({
        micros,
        entry_id,
        date,
        description,
        order_id,
        location_id,
        credit_note_number,
        account: codes?.[name] ?? name,
        account_name: name,
        debit_minor: Math.max(0, amount_minor),
        credit_minor: Math.max(0, -amount_minor),
        tax_rate: rate_pct === undefined ? null : rateInWords(rate_pct),
      }));
    });
  },
};
