import { Anchor, Checkbox, Group, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { rateInWords } from '../../../../policy/books/tax.ts';
import type { CreditNoteView, Days, JournalLine, RefundPaid, WriteOff } from '../../../../policy/contracts/books.ts';
import { useForm } from '../../lib/form.ts';
import { useFormat } from '../../lib/format.ts';
import { useLocations } from '../../lib/locations.ts';
import { words } from '../../lib/words.ts';
import { Book } from './book.tsx';

const ORDER = { cell: (row: { order_id: string | null }) => row.order_id, typed: true };

export function Refunds({ days }: { days: Days }) {
  const { money, dateTime } = useFormat();
  const { nameOf } = useLocations();
  return (
    <Book<RefundPaid>
      name="refunds"
      title="Refunds"
      query={days}
      columns={{
        When: ({ settled_at }) => dateTime(settled_at),
        Order: ORDER,
        Store: ({ location_id }) => nameOf(location_id),
        Tender: ({ method, kind, amount_minor }) =>
          words(method) + (amount_minor < 0 ? ', failed' : kind === 'goodwill' ? ', as goodwill' : ''),
        'Credit note': ({ credit_note_number }) => credit_note_number,
        Amount: { cell: ({ amount_minor }) => money(amount_minor), right: true },
      }}
    />
  );
}

export function CreditNotes({ days }: { days: Days }) {
  const { money, date } = useFormat();
  const { values, field, set } = useForm('credit note filter', { order_id: '', unknown_rate: false });
  const [order_id] = useDebouncedValue(values.order_id.trim(), 300);
  return (
    <Book<CreditNoteView>
      name="credit-notes"
      title="Credit notes"
      query={{ ...(order_id ? { order_id } : days), ...(values.unknown_rate && { unknown_rate: true }) }}
      download={days}
      columns={{
        Number: ({ number }) => number,
        Date: (note) => date(note.date),
        Order: ORDER,
        Tax: ({ taxes }) =>
          taxes
            .filter(({ rate_pct }) => rate_pct !== 0)
            .map(({ rate_pct, tax_minor }) =>
              rate_pct === null && tax_minor === 0 ? 'Unknown' : `${money(tax_minor)} (${rateInWords(rate_pct)})`,
            )
            .join(', '),
        Total: { cell: ({ total_minor }) => money(total_minor), right: true },
        Files: ({ number, pdf_url, ubl_url }) => (
          <Group gap="sm" wrap="nowrap">
            <Anchor href={pdf_url} size="sm" aria-label={`PDF of ${number}`}>
              PDF
            </Anchor>
            <Anchor href={ubl_url} size="sm" aria-label={`UBL of ${number}`}>
              UBL
            </Anchor>
          </Group>
        ),
      }}
    >
      <Group align="center">
        <TextInput aria-label="Order" placeholder="Order, of any date" maxLength={200} {...field('order_id')} />
        <Checkbox
          label="Only with an unknown rate"
          checked={values.unknown_rate}
          onChange={({ target }) => set({ unknown_rate: target.checked })}
        />
      </Group>
    </Book>
  );
}

export function Journal({ days }: { days: Days }) {
  const { money, date } = useFormat();
  return (
    <Book<JournalLine>
      name="journal"
      title="Journal"
      query={days}
      columns={{
        Date: (line) => date(line.date),
        Entry: ({ description, credit_note_number }) => [description, credit_note_number].filter(Boolean).join(' '),
        Order: ORDER,
        Account: ({ account, account_name }) => (account === account_name ? '' : `${account} `) + words(account_name),
        Rate: ({ tax_rate }) => tax_rate,
        Debit: { cell: ({ debit_minor }) => debit_minor > 0 && money(debit_minor), right: true },
        Credit: { cell: ({ credit_minor }) => credit_minor > 0 && money(credit_minor), right: true },
      }}
    />
  );
}

export function WriteOffs({ days }: { days: Days }) {
  const { money, date, number } = useFormat();
  const { nameOf } = useLocations();
  return (
    <Book<WriteOff>
      name="write-offs"
      title="Write-offs"
      query={days}
      columns={{
        Date: (goods) => date(goods.date),
        Store: ({ location_id }) => nameOf(location_id),
        SKU: { cell: ({ sku }) => sku, typed: true },
        Quantity: { cell: ({ qty }) => number(qty), right: true },
        Cost: { cell: ({ cost_minor }) => (cost_minor === null ? 'Unknown' : money(cost_minor)), right: true },
      }}
    />
  );
}
