import { Anchor, Badge, Group } from '@mantine/core';
import { Link } from 'wouter';
import type { Attention, CaseSummary } from '../../../policy/contracts/cases.ts';
import { path } from '../lib/api.ts';
import { words } from '../lib/words.ts';

export const ATTENTION: Record<Attention, string> = {
  customer_untold: 'Customer not told',
  staff_untold: 'Staff not told',
  payment_failed: 'Payment failed or unconfirmed',
  payment_held: 'Payment held',
  shop_failed: 'Not confirmed',
  overdue: 'Overdue',
  no_workflow: 'Stopped',
  stalled: 'Stalled',
  parked: 'A step keeps failing',
};

export function CaseStatus({ of: { status, waiting_for, outcome, attention } }: { of: CaseSummary }) {
  return (
    <Group gap={4}>
      {status === 'running' && <Badge color="blue">In progress</Badge>}
      {status === 'waiting' && <Badge color="yellow">Waiting for {waiting_for}</Badge>}
      {(status === 'closed' || outcome) && <Badge color="gray">{words(outcome ?? 'closed')}</Badge>}
      {attention.map((reason) => (
        <Badge key={reason} color="red">
          {ATTENTION[reason] ?? words(reason)}
        </Badge>
      ))}
    </Group>
  );
}

export const CaseLink = ({ of }: { of: Pick<CaseSummary, 'id' | 'reference'> }) => (
  <Anchor component={Link} href={path`/cases/${of.id}`} size="sm" fw={600}>
    {of.reference}
  </Anchor>
);
