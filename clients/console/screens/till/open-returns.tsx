import { Badge, Card, Group, Text, UnstyledButton } from '@mantine/core';
import { Link } from 'wouter';
import type { CaseSummary } from '../../../../policy/contracts/cases.ts';
import { path } from '../../lib/api.ts';
import { useAll } from '../../lib/queries.ts';
import { duration, secondsSince } from '../../lib/words.ts';
import { Section } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { CaseStatus } from '../cases/labels.tsx';
import { returnState } from '../cases/state.ts';
import { Quiet } from '../cases/story.tsx';

const TASKS = { hand_back: 'Give the goods back', pass_on_approval: 'Approved', pay_out: 'Pay out' };

function isAt(location_id: string, item: CaseSummary): boolean {
  const { exchange, stock_source_store_id } = returnState(item);
  const sender = item.waiting_for === 'transfer' && stock_source_store_id;
  return [item.location_id, exchange?.collect_location_id, sender].includes(location_id);
}

/** Returns that need someone at this till, whether or not their case has closed. */
function useTasks(location_id: string) {
  const tasks = useAll<CaseSummary>('/v1/cases', { kind: 'return', has_store_task: true }, { live: true });
  return { ...tasks, data: tasks.data?.filter((item) => isAt(location_id, item)) };
}

export function TaskCount({ location_id }: { location_id: string }) {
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
  const waiting = useAll<CaseSummary>('/v1/cases', { kind: 'return', status: 'waiting' }, { live: true });
  const task_ids = new Set(tasks.data?.map(({ id }) => id));
  const others = waiting.data?.filter((item) => isAt(location_id, item) && !task_ids.has(item.id));
  const here = tasks.data && others && [...tasks.data, ...others].filter(({ id }) => id !== but);
  return (
    <Section title={but ? 'Other open returns here' : 'Open returns here'}>
      <Loaded
        query={{ ...(tasks.error ? tasks : waiting), data: here }}
        empty={<Quiet>No return is waiting for anything.</Quiet>}
      >
        {(items) => (
          <Card.Section>
            {items.map((item) => (
              <Row key={item.id} item={item} has_task={task_ids.has(item.id)} />
            ))}
          </Card.Section>
        )}
      </Loaded>
    </Section>
  );
}

function Row({ item, has_task }: { item: CaseSummary; has_task: boolean }) {
  const { exchange, store_task } = returnState(item);
  return (
    <UnstyledButton component={Link} href={path`/till/${item.id}`} className="pick-row" px="lg">
      <Group justify="space-between" gap={4}>
        <div>
          <Text size="sm" fw={600}>
            {item.reference}
          </Text>
          <Text size="xs" c="dimmed">
            {[exchange?.wanted[0]?.name, `${duration(secondsSince(item.opened_at))} ago`].filter(Boolean).join(' · ')}
          </Text>
        </div>
        {has_task ? <Badge color="orange">{TASKS[store_task ?? 'pay_out']}</Badge> : <CaseStatus of={item} />}
      </Group>
    </UnstyledButton>
  );
}
