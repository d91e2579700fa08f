import { Badge, Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import type { GettingStarted, SetupStep } from '../../../../policy/contracts/setup.ts';
import { api } from '../../lib/api.ts';
import { useSession } from '../../lib/session.ts';
import { Findings } from '../../ui/findings.tsx';
import { Page, Section } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { DemoStart } from './demo.tsx';
import { TestMessage } from './test-message.tsx';

// oxfmt-ignore
const STEPS: Record<SetupStep['id'], { title: string; says: string; go: [label: string, href: string] }> = {
  shop: { title: 'Name your shop', says: 'Credit notes need its legal name, address and tax number.', go: ['Shop details', '/settings/shop'] },
  locations: { title: 'Add your locations', says: 'Each store, warehouse and webshop.', go: ['Locations', '/settings/locations'] },
  products: { title: 'Import your products', says: 'For exchanges, categories and tax rates.', go: ['Import products', '/import'] },
  orders: { title: 'Import your orders', says: 'A refund is never more than its sale.', go: ['Import orders', '/import'] },
  staff: { title: 'Invite your staff', says: 'Associates take returns, and supervisors approve.', go: ['Staff', '/settings/staff'] },
  policy: { title: 'Set your returns policy', says: 'The window, and how much needs no supervisor.', go: ['Policy', '/settings/policy'] },
  customers: { title: 'Reach your customers', says: 'By email, SMS or WhatsApp.', go: ['Connectors', '/settings/connectors'] },
  alerts: { title: 'Reach your staff', says: 'Say where approvals and alerts go.', go: ['Staff channels', '/settings/shop'] },
  payments: { title: 'Connect your payments', says: 'So that a card refund goes back by itself.', go: ['Connectors', '/settings/connectors'] },
  others: { title: 'Check everything else', says: 'The model, the carrier and your other systems.', go: ['Connectors', '/settings/connectors'] },
  first_refund: { title: 'Make a first refund', says: 'Scan or type a receipt at the till.', go: ['Open the till', '/till'] },
};

export default function Start() {
  return useSession().tenant.demo ? <DemoStart /> : <Steps />;
}

function Steps() {
  // Each reading calls the providers, so it is not repeated unasked.
  const query = useQuery({
    queryKey: ['getting started'],
    queryFn: () => api.get<GettingStarted>('/v1/getting-started'),
    refetchOnWindowFocus: false,
  });
  const steps = query.data?.steps ?? [];
  return (
    <Page
      title="Getting started"
      description={
        steps.length > 0 &&
        `${steps.filter(({ done }) => done).length} of ${steps.length} steps are done. Variables are set by whoever runs Makegood.`
      }
      actions={
        <Button variant="default" loading={query.isFetching} onClick={() => void query.refetch()}>
          Check again
        </Button>
      }
    >
      <Loaded query={query}>
        {({ customer_channels, staff_channels }) =>
          steps.map(({ id, done, findings }) => {
            const {
              title,
              says,
              go: [label, href],
            } = STEPS[id];
            return (
              <Section
                key={id}
                title={title}
                description={says}
                actions={
                  <>
                    <Badge color={done ? 'green' : 'yellow'}>{done ? 'Done' : 'To do'}</Badge>
                    <Button component={Link} href={href} variant="default" size="xs">
                      {label}
                    </Button>
                  </>
                }
              >
                <Findings findings={findings} />
                {id === 'customers' &&
                  customer_channels.map((channel) => (
                    <TestMessage key={channel} audience="customer" channel={channel} />
                  ))}
                {id === 'alerts' &&
                  staff_channels.map((channel) => <TestMessage key={channel} audience="staff" channel={channel} />)}
              </Section>
            );
          })
        }
      </Loaded>
    </Page>
  );
}
