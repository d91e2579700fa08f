import { Card, Code, SimpleGrid, ThemeIcon } from '@mantine/core';
import { Mail, MessagesSquare, PackageOpen, ScanBarcode, Workflow } from 'lucide-react';
import { Link } from 'wouter';
import type { DemoTour } from '../../../../policy/contracts/setup.ts';
import { path } from '../../../sdk/transport.ts';
import { useLocations } from '../../lib/locations.ts';
import { useGet } from '../../lib/queries.ts';
import { useSession } from '../../lib/session.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Page, Section } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Quiet, Strong } from '../../ui/text.tsx';

export function DemoStart() {
  const { tenant } = useSession();
  const { nameOf } = useLocations();
  const tour = useGet<DemoTour>('/v1/demo');
  const places = [
    { label: 'Till', says: 'Take a return, as an associate', href: '/till', Icon: ScanBarcode },
    {
      label: 'Returns portal',
      says: 'Send something back, as a shopper',
      href: path`/returns/${tenant.id}`,
      Icon: PackageOpen,
      is_outside: true,
    },
    {
      label: 'Chat',
      says: 'Ask the support agent',
      href: path`/chat/${tenant.id}`,
      Icon: MessagesSquare,
      is_outside: true,
    },
    { label: 'Demo mailbox', says: 'What would have been sent, codes included', href: '/mailbox', Icon: Mail },
    {
      label: 'Temporal Web',
      says: 'Every case, step by step',
      href: tour.data?.temporal_url ?? '',
      Icon: Workflow,
      is_outside: true,
    },
  ];

  return (
    <Page
      title={`Try ${tenant.name}`}
      description="Everything here is made up, and no money moves. The account menu switches between shops and roles."
    >
      <SimpleGrid cols={{ base: 1, xs: 2, lg: 5 }}>
        {places.map(({ label, says, href, Icon, is_outside }) => (
          <Card
            key={label}
            padding="md"
            renderRoot={(props) =>
              is_outside ? (
                <a {...props} href={href} target="_blank" rel="noreferrer" />
              ) : (
                <Link {...props} href={href} />
              )
            }
          >
            <ThemeIcon variant="light" mb="xs">
              <Icon size={18} />
            </ThemeIcon>
            <Strong>{label}</Strong>
            <Quiet>{says}</Quiet>
          </Card>
        ))}
      </SimpleGrid>
      <Section
        title="Sales to try"
        description="Type a receipt at the till. For the portal and the chat, give the order and its email, and find the code in the demo mailbox."
      >
        <Loaded query={tour}>
          {({ sales }) => (
            <DataTable
              rows={sales}
              min_width={640}
              fz="sm"
              columns={{
                'Receipt or order': ({ number }) => <Code>{number}</Code>,
                'Bought at': ({ location_id }) => nameOf(location_id),
                Email: ({ email }) => email,
                Where: ({ is_online }) => (is_online ? 'Portal or chat' : 'Till'),
                Try: (sale) => sale.try,
              }}
            />
          )}
        </Loaded>
      </Section>
    </Page>
  );
}
