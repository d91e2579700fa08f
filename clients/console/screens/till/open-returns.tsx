import { Badge, Card, Group, UnstyledButton } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { CaseSummary } from '../../../../policy/contracts/cases.ts';
import type { TaskView } from '../../../../policy/contracts/tasks.ts';
import { CaseStatus } from '../../case/labels.tsx';
import { returnState } from '../../case/state.ts';
import { path } from '../../lib/api.ts';
import { useAll } from '../../lib/queries.ts';
import { duration, secondsSince } from '../../lib/words.ts';
import { Section } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Caption, Quiet, Strong } from '../../ui/text.tsx';

const TASKS: Partial<Record<string, string>> = {
  return_goods_to_hand_back: 'Give the goods back',
  return_approval_to_pass_on: 'Approved',
  return_part_to_hand_back: 'Give some goods back',
  transfer_requested: 'Send the goods',
  payout_needed: 'Pay out',
};

function isAt(location_id: string, item: CaseSummary): boolean {
  const { exchange, stock_source_store_id } = returnState(item);
  const senders =
    item.waiting_for === 'transfer' ? (exchange?.transfers?.map(({ from }) => from) ?? [stock_source_store_id]) : [];
  // A parcel in the post is nothing for a till to do.
  if (item.waiting_for === 'delivery') return false;
  return [item.location_id, exchange?.collect_location_id, ...senders].includes(location_id);
}

/** What decided returns ask of this till, whether or not their case has closed. */
function useTasks(location_id: string) {
  const tasks = useAll<TaskView>('/v1/tasks', { location_id }, { live: true });
  return { ...tasks, data: tasks.data?.filter((task) => task.case.kind === 'return' && task.subject in TASKS) };
}

export function ToDoHere({ location_id }: { location_id: string }) {
  const count = useTasks(location_id).data?.length;
  return count ? (
    <Badge color="orange" size="lg" role="status">
      {count} to do here
    </Badge>
  ) : null;
}

/** `but` is the return that the till shows already. */
export function OpenReturns({ location_id, but }: { location_id: string; but?: string }) {
  const tasks = useTasks(location_id);
  const waiting = useAll<CaseSummary>(
    '/v1/cases',
    { kind: 'return', status: 'waiting', involves: location_id },
    { live: true },
  );
  const rows = tasks.data &&
    waiting.data && [
      ...tasks.data.map(({ case: { id, reference }, subject, assigned_at }) => ({
        id,
        reference,
        since: assigned_at,
        status: <Badge color="orange">{TASKS[subject]}</Badge>,
      })),
      ...waiting.data
        .filter((item) => isAt(location_id, item))
        .map((item) => ({
          ...item,
          since: item.opened_at,
          goods: returnState(item).exchange?.wanted[0]?.name,
          status: <CaseStatus of={item} />,
        })),
    ];
  const here = rows?.filter(({ id }, at) => id !== but && rows.findIndex((row) => row.id === id) === at);
  return (
    <Section title={but ? 'Other open returns here' : 'Open returns here'}>
      <Loaded
        query={{ ...(tasks.error ? tasks : waiting), data: here }}
        empty={<Quiet>No return is waiting for anything.</Quiet>}
      >
        {(items) => (
          <Card.Section>
            {items.map((item) => (
              <Row key={item.id} {...item} />
            ))}
          </Card.Section>
        )}
      </Loaded>
    </Section>
  );
}

interface RowProps {
  id: string;
  reference: string;
  since: string;
  goods?: string;
  status: ReactNode;
}

function Row({ id, reference, since, goods, status }: RowProps) {
  return (
    <UnstyledButton component={Link} href={path`/till/${id}`} className="pick-row" px="lg">
      <Group justify="space-between" gap={4}>
        <div>
          <Strong>{reference}</Strong>
          <Caption>{[goods, `${duration(secondsSince(since))} ago`].filter(Boolean).join(' · ')}</Caption>
        </div>
        {status}
      </Group>
    </UnstyledButton>
  );
}
