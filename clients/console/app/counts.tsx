import { Badge } from '@mantine/core';
import type { Page } from '../../../policy/contracts/common.ts';
import type { Query } from '../lib/api.ts';
import { useGet } from '../lib/queries.ts';

const limit = 20;

function useCount(url: string, query: Query = {}): number {
  return useGet<Page<unknown>>(url, { ...query, limit }, { live: 'slowly' }).data?.items.length ?? 0;
}

const Count = ({ count, color }: { count: number; color?: string }) =>
  count > 0 && (
    <Badge radius="xl" color={color}>
      {count < limit ? count : `${limit}+`}
    </Badge>
  );

export const InboxCount = () => (
  <Count count={useCount('/v1/handoffs') + useCount('/v1/messages', { status: 'for_staff' })} />
);

export const TaskCount = () => <Count count={useCount('/v1/tasks')} />;

export const AttentionCount = () => <Count color="red" count={useCount('/v1/cases', { needs_attention: true })} />;

export const DifferenceCount = () => (
  <Count color="red" count={useCount('/v1/payment-differences', { status: 'open' })} />
);
