import { Anchor, Badge, Button, Code, Drawer, Group, NativeSelect, SimpleGrid, Stack, Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { Webhook } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { countOf } from '../../../../policy/words.ts';
import type { DeliveryView, EndpointView } from '../../../../policy/contracts/webhooks.ts';
import { useAction } from '../../lib/action.ts';
import { api } from '../../lib/api.ts';
import { useFormat } from '../../lib/format.ts';
import { useAll, useGet, usePages } from '../../lib/queries.ts';
import { choices, words } from '../../lib/words.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Section } from '../../ui/page.tsx';
import { Empty, Loaded, More } from '../../ui/states.tsx';
import { Quiet, Typed } from '../../ui/text.tsx';

const COLORS = { queued: 'yellow', delivered: 'green', failed: 'red' };
const FILTERS = choices(Object.keys(COLORS), 'All');

export function Webhooks() {
  const endpoints = useAll<EndpointView>('/v1/webhook-endpoints', {}, { live: true });
  const none = (
    <Empty title="No webhooks" icon={Webhook}>
      Whoever runs Makegood turns them on, with WEBHOOK_URL and WEBHOOK_SECRET.
    </Empty>
  );
  return (
    <Loaded query={endpoints} empty={none}>
      {(all) => (
        <Stack>
          <SimpleGrid cols={{ base: 1, sm: 2 }}>
            {all.map((endpoint) => (
              <Endpoint key={endpoint.id} {...endpoint} />
            ))}
          </SimpleGrid>
          <Log />
        </Stack>
      )}
    </Loaded>
  );
}

function Endpoint({ id, origin, event_types, gone_at, queued, failed }: EndpointView) {
  const { dateTime } = useFormat();
  const url = `/v1/webhook-endpoints/${id}`;
  const test = useAction(`${url} test`, () => api.post(`${url}/test`, {}), { done: 'A test is on its way' });
  const resend = useAction(`${url} resend`, () => api.post(`${url}/resend`, {}), { done: 'Queued again' });
  return (
    <Section
      title={`Endpoint ${id}`}
      actions={<Badge color={gone_at ? 'red' : 'green'}>{gone_at ? 'Off' : 'On'}</Badge>}
    >
      <Typed>{origin}</Typed>
      <Quiet>{`${countOf(event_types.length, 'event type')} · ${queued} queued · ${failed} failed`}</Quiet>
      {gone_at && <Quiet>{`It answered 410 on ${dateTime(gone_at)}. Sending it anything turns it on again.`}</Quiet>}
      <Group mt="sm">
        <Button variant="default" {...test.button()}>
          Send a test
        </Button>
        <Button variant="default" disabled={failed === 0} {...resend.button()}>
          Resend what failed
        </Button>
      </Group>
    </Section>
  );
}

function Log() {
  const { dateTime } = useFormat();
  const [status, setStatus] = useInputState('');
  const [open_id, setOpenId] = useState<string | null>(null);
  const deliveries = usePages<DeliveryView>('/v1/webhook-deliveries', { status }, { live: true, keep: true });
  const filter = <NativeSelect aria-label="Status" data={FILTERS} value={status} onChange={setStatus} />;
  return (
    <Section title="Deliveries" actions={filter}>
      <Loaded query={deliveries} empty={<Quiet>Nothing here yet.</Quiet>}>
        {(all) => (
          <DataTable
            rows={all}
            min_width={560}
            fz="sm"
            highlightOnHover
            columns={{
              Event: ({ id, type }) => (
                <Anchor component="button" size="sm" fw={600} onClick={() => setOpenId(id)}>
                  {type}
                </Anchor>
              ),
              When: ({ created_at }) => dateTime(created_at),
              Endpoint: ({ endpoint_id }) => endpoint_id,
              Status: (delivery) => <Badge color={COLORS[delivery.status]}>{words(delivery.status)}</Badge>,
              'Last answer': ({ attempts }) => attempts.at(-1)?.code ?? '–',
            }}
          />
        )}
      </Loaded>
      <More query={deliveries} />
      <Drawer opened={open_id !== null} onClose={() => setOpenId(null)} title="Delivery">
        {open_id && <Delivery url={`/v1/webhook-deliveries/${open_id}`} />}
      </Drawer>
    </Section>
  );
}

function Delivery({ url }: { url: string }) {
  const { dateTime } = useFormat();
  const delivery = useGet<DeliveryView>(url, {}, { live: true });
  const resend = useAction(`${url} resend`, () => api.post(`${url}/resend`, {}), { done: 'Queued again' });
  return (
    <Loaded query={delivery}>
      {({ id, case_id, body, attempts, next_attempt_at }) => (
        <Stack gap="xs">
          <Quiet>{id}</Quiet>
          <Code block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
            {JSON.stringify(body, null, 2)}
          </Code>
          {attempts.map(({ at, status, code }, index) => (
            <Text key={index} size="sm">
              {dateTime(at)}: {status} {code && `(${code})`}
            </Text>
          ))}
          {next_attempt_at && <Quiet>{`Next attempt: ${dateTime(next_attempt_at)}`}</Quiet>}
          <Group>
            <Button {...resend.button()}>Send again</Button>
            {case_id && (
              <Anchor component={Link} href={`/cases/${case_id}`} size="sm">
                Open the case
              </Anchor>
            )}
          </Group>
        </Stack>
      )}
    </Loaded>
  );
}
