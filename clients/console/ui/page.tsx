import { Box, Card, Group, SimpleGrid, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { Caption, Quiet } from './text.tsx';

interface Props {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

const Heading = ({ order, title, description, actions }: Omit<Props, 'children'> & { order: 1 | 2 }) => (
  <Group justify="space-between" align={description ? 'flex-start' : 'center'} gap="sm">
    <Box miw={0} flex="1 1 12rem">
      <Title order={order}>{title}</Title>
      {description && (
        <Text component="div" size="sm" c="dimmed" mt={2}>
          {description}
        </Text>
      )}
    </Box>
    {actions && <Group gap="xs">{actions}</Group>}
  </Group>
);

/** The frame of every staff screen. */
export function Page({ children, ...heading }: Props) {
  useDocumentTitle(`${heading.title} · Makegood`);
  return (
    <Stack gap="lg" maw={1320} mx="auto">
      <Heading order={1} {...heading} />
      {children}
    </Stack>
  );
}

export const Section = ({ children, ...heading }: Props) => (
  <Card component="section" aria-label={heading.title}>
    <Stack gap="md">
      <Heading order={2} {...heading} />
      {children}
    </Stack>
  </Card>
);

export const Stat = ({ label, value, hint }: { label: string; value: ReactNode; hint?: ReactNode }) => (
  <Card padding="md">
    <Quiet>{label}</Quiet>
    <Text fz={26} fw={650} lts={-0.5}>
      {value}
    </Text>
    {hint && <Caption>{hint}</Caption>}
  </Card>
);

/** Labelled values. Those with nothing to show are left out. */
export const Facts = ({ facts, cols = 2 }: { facts: Record<string, ReactNode>; cols?: number }) => (
  <SimpleGrid component="dl" cols={cols} m={0} verticalSpacing="sm">
    {Object.entries(facts)
      .filter(([, value]) => value != null && value !== '' && value !== false)
      .map(([label, value]) => (
        <Box key={label} miw={0}>
          <Text component="dt" size="xs" c="dimmed">
            {label}
          </Text>
          <Text component="dd" size="sm" className="typed">
            {value}
          </Text>
        </Box>
      ))}
  </SimpleGrid>
);
