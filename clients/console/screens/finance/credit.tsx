import { Anchor, Button, Stack } from '@mantine/core';
import { useState } from 'react';
import type { CreditBalance, CreditEntry, Days } from '../../../../policy/contracts/books.ts';
import { isConsoleId } from '../../lib/action.ts';
import { useFormat } from '../../lib/format.ts';
import { words } from '../../lib/words.ts';
import { Book } from './book.tsx';

export function Credit({ days }: { days: Days }) {
  const { money, date } = useFormat();
  const [account_number, setAccount] = useState<number>();
  const account = (row: CreditBalance) => (
    <Anchor component="button" size="sm" onClick={() => setAccount(row.account_number)}>
      {words(row.kind)} {row.account_number}, …{row.code_ends_in}
    </Anchor>
  );
  const balance = { cell: ({ balance_minor }: CreditBalance) => money(balance_minor), right: true };
  return (
    <Stack gap="lg">
      {account_number === undefined && (
        <Book<CreditBalance>
          name="credit-balances"
          title={days.to ? `Balances at the end of ${date(days.to)}` : 'Balances'}
          query={{ as_of: days.to }}
          download={{ to: days.to }}
          columns={{
            Account: account,
            Customer: { cell: ({ customer_id }) => customer_id ?? 'Bearer', typed: true },
            Balance: balance,
          }}
        />
      )}
      <Book<CreditEntry>
        name="credit-entries"
        title={account_number === undefined ? 'Issued and spent' : `Statement of account ${account_number}`}
        query={account_number === undefined ? days : { account_number, to: days.to }}
        columns={{
          Date: (entry) => date(entry.date),
          Account: account,
          What: ({ type }) => words(type),
          For: {
            cell: ({ order_id, spend_id }) => order_id ?? (isConsoleId(spend_id) ? 'A sale at the till' : spend_id),
            typed: true,
          },
          Amount: { cell: ({ amount_minor }) => money(amount_minor), right: true },
          Balance: balance,
        }}
      >
        {account_number !== undefined && (
          <Button variant="default" size="xs" mr="auto" onClick={() => setAccount(undefined)}>
            All accounts
          </Button>
        )}
      </Book>
    </Stack>
  );
}
