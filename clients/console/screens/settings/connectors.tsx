import { Badge, Button, Group, SimpleGrid, Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { Page } from '../../../../policy/contracts/common.ts';
import type { ConnectorHealth } from '../../../../policy/contracts/settings.ts';
import { api } from '../../lib/api.ts';
import { Findings } from '../../ui/findings.tsx';
import { Section } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Quiet } from '../../ui/text.tsx';

const WORST_FIRST = [
  { status: 'fault', label: 'Fault', color: 'red' },
  { status: 'warning', label: 'Warning', color: 'yellow' },
  { status: 'ok', label: 'No faults', color: 'green' },
];

export function Connectors() {
  // Each reading calls the providers, so it is not repeated unasked.
  const health = useQuery({
    queryKey: ['connectors'],
    queryFn: () => api.get<Page<ConnectorHealth>>('/v1/connectors'),
    refetchOnWindowFocus: false,
  });
  return (
    <Stack>
      <Group justify="space-between">
        <Quiet>Credentials are set by whoever runs Makegood, never here. Checking sends no message.</Quiet>
        <Button variant="default" loading={health.isFetching} onClick={() => void health.refetch()}>
          Check again
        </Button>
      </Group>
      <Loaded query={health}>
        {({ items }) => (
          <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
            {items.map(({ name, findings }) => {
              const worst = WORST_FIRST.find(({ status }) => findings.some((finding) => finding.status === status));
              return (
                <Section
                  key={name}
                  title={name}
                  actions={<Badge color={worst?.color ?? 'gray'}>{worst?.label ?? 'Off'}</Badge>}
                >
                  {findings.length === 0 && <Quiet>Not set up for this shop.</Quiet>}
                  <Findings findings={findings} />
                </Section>
              );
            })}
          </SimpleGrid>
        )}
      </Loaded>
    </Stack>
  );
}
