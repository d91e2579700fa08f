import { Badge } from '@mantine/core';
import type { WorkCounts } from '../../../policy/contracts/tasks.ts';
import { useGet } from '../lib/queries.ts';

const TROUBLE = new Set<keyof WorkCounts>(['safety_reports', 'needs_attention', 'payment_differences']);

export function Count({ of }: { of: (keyof WorkCounts)[] }) {
  const counts = useGet<WorkCounts>('/v1/counts', {}, { live: true }).data;
  const count = of.reduce((total, name) => total + (counts?.[name] ?? 0), 0);
  return (
    count > 0 && (
      <Badge radius="xl" color={of.some((name) => TROUBLE.has(name)) ? 'red' : undefined}>
        {count}
      </Badge>
    )
  );
}
