import { AppShell, Badge, Burger, Group, NavLink, Text } from '@mantine/core';
import { useDisclosure, useNetwork } from '@mantine/hooks';
import { CloudOff, FlaskConical, WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { useChanges } from '../lib/changes.ts';
import { useSession } from '../lib/session.ts';
import { Brand } from '../ui/brand.tsx';
import { AccountMenu } from './account-menu.tsx';
import { Count } from './counts.tsx';
import type { Screen } from './screens.ts';

export function Shell({ screens, children }: { screens: Screen[]; children: ReactNode }) {
  const { tenant } = useSession();
  const [location] = useLocation();
  const [opened, { toggle, close }] = useDisclosure();
  useChanges();
  const { online } = useNetwork();
  return (
    <AppShell
      layout="alt"
      header={{ height: 56 }}
      navbar={{ width: 216, breakpoint: 'md', collapsed: { mobile: !opened } }}
      padding={{ base: 'md', md: 'xl' }}
    >
      <AppShell.Header px={{ base: 'md', md: 'xl' }}>
        <Group h="100%" gap="sm" wrap="nowrap">
          <Burger opened={opened} onClick={toggle} hiddenFrom="md" size="sm" aria-label="Open the navigation" />
          <Text fw={600} truncate>
            {tenant.name}
          </Text>
          <Group gap={6} mr="auto">
            {tenant.demo && (
              <Badge color="yellow" leftSection={<FlaskConical size={12} />} title="No real money moves">
                Sandbox payments
              </Badge>
            )}
            {tenant.offline_model && (
              <Badge
                color="violet"
                leftSection={<CloudOff size={12} />}
                title="Simple rules and people stand in for the model"
              >
                Offline model
              </Badge>
            )}
            {!online && (
              <Badge color="red" leftSection={<WifiOff size={12} />} role="status">
                No connection
              </Badge>
            )}
          </Group>
          <AccountMenu />
        </Group>
      </AppShell.Header>
      <AppShell.Navbar className="navigation" p="sm" style={{ overflowY: 'auto' }} aria-label="Screens">
        <Group justify="space-between" px="xs" pt={4} pb="lg">
          <Brand />
          <Burger opened onClick={close} hiddenFrom="md" size="sm" color="white" aria-label="Close the navigation" />
        </Group>
        {screens.map(({ path, label, icon: Icon, counts }) => (
          <NavLink
            key={path}
            component={Link}
            href={path}
            label={label}
            leftSection={<Icon size={18} />}
            rightSection={counts && <Count of={counts} />}
            aria-current={location.startsWith(path) ? 'page' : undefined}
            onClick={close}
            mb={2}
          />
        ))}
      </AppShell.Navbar>
      <AppShell.Main>{children}</AppShell.Main>
    </AppShell>
  );
}
