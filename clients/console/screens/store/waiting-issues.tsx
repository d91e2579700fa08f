import { Stack, Text } from '@mantine/core';
import { countOf } from '../../../../policy/words.ts';
import type { Page } from '../../../../policy/contracts/common.ts';
import type { IssueView } from '../../../../policy/issues/contracts.ts';
import { useFormat } from '../../lib/format.ts';
import { useGet } from '../../lib/queries.ts';
import { Section } from '../../ui/page.tsx';
import { Caption } from '../../ui/text.tsx';

const SHOWN = 20;

/** New complaints, and those that a batch left undecided. */
export function WaitingIssues({ location_id }: { location_id: string }) {
  const format = useFormat();
  const filter = { location_id, status: 'open', untaken: true, limit: SHOWN };
  const { data } = useGet<Page<IssueView>>('/v1/issues', filter, { live: true });
  if (!data?.items.length) return null;
  const how_many = data.next_cursor ? `More than ${SHOWN} complaints` : countOf(data.items.length, 'complaint');
  return (
    <Section title="Waiting for a batch" description={`${how_many}. Nobody gets an answer until a batch has run.`}>
      {data.items.map(({ id, customer_text, order_id, received_at }) => (
        <Stack key={id} gap={0} className="typed">
          <Text size="sm" lineClamp={2}>
            {customer_text || 'A photo'}
          </Text>
          <Caption>
            {order_id} · {format.dateTime(received_at)}
          </Caption>
        </Stack>
      ))}
    </Section>
  );
}
