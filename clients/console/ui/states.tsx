import { Alert, Button, Center, Loader, Stack, Text, ThemeIcon } from '@mantine/core';
import { CircleAlert, Inbox } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import { useCause } from '../lib/prose.ts';

export const Loading = () => (
  <Center py={64} role="status" aria-label="Loading">
    <Loader size="sm" />
  </Center>
);

interface EmptyProps {
  title: string;
  icon?: ComponentType<{ size: number }>;
  children?: ReactNode;
  action?: ReactNode;
}

export const Empty = ({ title, icon: Icon = Inbox, children, action }: EmptyProps) => (
  <Stack align="center" ta="center" gap={6} py={48} px="md">
    <ThemeIcon variant="light" size={48} radius="xl" mb={6}>
      <Icon size={22} />
    </ThemeIcon>
    <Text fw={600}>{title}</Text>
    {children && (
      <Text size="sm" c="dimmed" maw={420} mb={6}>
        {children}
      </Text>
    )}
    {action}
  </Stack>
);

export function Problem({ error, retry }: { error: Error | null; retry?: () => unknown }) {
  const causeOf = useCause();
  return (
    error && (
      <Alert color="red" icon={<CircleAlert size={18} />} className="typed">
        {causeOf(error)}
        {retry && (
          <Button variant="default" size="compact-sm" ml="sm" onClick={() => void retry()}>
            Try again
          </Button>
        )}
      </Alert>
    )
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  /** Shown in place of an empty list. */
  empty?: ReactNode;
  /** Do not say so when a later reading fails. */
  quiet?: boolean;
  children: (data: Data) => ReactNode;
}

/** A query's loading, error and empty states. What was read stays on screen when a later reading fails. */
export function Loaded<Data>({ query: { data, error, refetch }, empty, quiet, children }: LoadedProps<Data>) {
  if (data === undefined) return error ? <Problem error={error} retry={refetch} /> : <Loading />;
  return (
    <>
      {error && !quiet && (
        <Alert color="yellow" mb="sm" py="xs">
          This may be out of date. {error.message}
        </Alert>
      )}
      {empty && Array.isArray(data) && data.length === 0 ? empty : children(data)}
    </>
  );
}

export const More = ({
  query,
}: {
  query: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage: () => unknown };
}) =>
  query.hasNextPage && (
    <Center p="sm">
      <Button variant="default" loading={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
        Show more
      </Button>
    </Center>
  );
