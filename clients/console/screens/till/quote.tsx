import { Alert, Group, Stack, Text } from '@mantine/core';
import { sum } from '../../../../policy/money.ts';
import type { QuoteView } from '../../../../policy/returns/contracts.ts';
import { tenderName } from '../../case/story.tsx';
import { useFormat } from '../../lib/format.ts';
import { words } from '../../lib/words.ts';
import { Quiet } from '../../ui/text.tsx';

export function Quote({ quote, is_exchange }: { quote: QuoteView; is_exchange: boolean }) {
  const { money } = useFormat();
  const { amount_minor, price_difference_minor, shipping_minor, tenders, reasons } = quote;
  const difference = is_exchange ? price_difference_minor : null;
  const on_collection = is_exchange ? 0 : (price_difference_minor ?? 0);
  const rows: [string, number][] = is_exchange
    ? [['Value of the goods', amount_minor ?? 0]]
    : [
        ...tenders.map((tender): [string, number] => [tenderName(tender), tender.amount_minor]),
        ['Of which shipping', shipping_minor],
      ];
  rows.push(
    ['Return fee, taken off', quote.fee_minor],
    ['Of which bonus', quote.bonus_minor],
    [on_collection > 0 ? 'To pay on the exchange' : 'Refunded on the exchange', Math.abs(on_collection)],
  );
  const heading =
    difference === null
      ? 'Back to the customer'
      : difference > 0
        ? 'The customer pays on collection'
        : difference < 0
          ? 'Refunded on collection'
          : 'Nothing more to pay';
  return (
    <Stack gap={6}>
      {amount_minor !== null && (
        <div>
          <Quiet>{heading}</Quiet>
          <Text fz={36} fw={700} lts={-1} lh={1.2}>
            {money(Math.abs(difference ?? sum(tenders.map((tender) => tender.amount_minor))))}
          </Text>
        </div>
      )}
      {rows
        .filter(([, amount]) => amount > 0)
        .map(([label, amount], index) => (
          <Group key={index} justify="space-between" fz="sm">
            <span>{label}</span>
            {money(amount)}
          </Group>
        ))}
      <Alert
        color={reasons.length === 0 ? 'green' : 'yellow'}
        role="note"
        py="xs"
        mt={6}
        title={
          reasons.length === 0
            ? 'Within policy'
            : reasons.join() === 'defect_inspection'
              ? 'The photos will be judged'
              : 'A supervisor decides'
        }
      >
        {[...reasons.map(words), ...(quote.withdrawal ? ['A withdrawal, which nobody may refuse'] : [])].join(', ') ||
          undefined}
      </Alert>
    </Stack>
  );
}
