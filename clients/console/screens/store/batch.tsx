import { Alert, Button, Group, NativeSelect, Progress, Stack, Text } from '@mantine/core';
import { useDidUpdate } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import type { BatchProgress } from '../../../../policy/batches/protocol.ts';
import type { CaseKind } from '../../../../policy/case-kinds.ts';
import type { CaseSummary, CaseView } from '../../../../policy/contracts/cases.ts';
import type { Page } from '../../../../policy/contracts/common.ts';
import { CaseLink, CaseStatus } from '../../case/labels.tsx';
import { path } from '../../lib/api.ts';
import { useAll, useGet } from '../../lib/queries.ts';
import { words } from '../../lib/words.ts';
import { Loaded } from '../../ui/states.tsx';

export type Entry<Fields> = Fields & { entry_id: string; status: string; approval_id: string | null };

interface Props<Fields> {
  kind: CaseKind;
  location_id: string;
  noun: string;
  nameOf: (batch: CaseSummary) => string;
  empty: ReactNode;
  /** Starts a batch, and is given the function that shows it. */
  start: (show: (batch: CaseSummary) => void) => ReactNode;
  children: (batch: CaseView, entries: Entry<Fields>[]) => ReactNode;
}

/** One of a store's recent batches, the latest that waits for a decision unless another is chosen: its progress, then its entries. */
export function Batch<Fields>({ kind, location_id, noun, nameOf, empty, start, children }: Props<Fields>) {
  const [{ chosen, by_hand }, setChoice] = useState({ chosen: '', by_hand: false });
  const choose = (id: string) => setChoice({ chosen: id, by_hand: true });
  const list = useGet<Page<CaseSummary>>('/v1/cases', { kind, location_id, limit: 14 }, { live: true });
  const undecided = list.data?.items.filter(({ waiting_for }) => waiting_for === 'approval') ?? [];
  const latest = list.data?.items[0];
  const picked = list.data?.items.find(({ id }) => id === chosen);
  // A batch that found nothing to do must not hide one with open decisions.
  const summary = (picked?.outcome === 'no_issues' && !by_hand ? undefined : picked) ?? undecided[0] ?? latest;
  const others = undecided.filter((batch) => batch !== summary);
  const progress = summary?.status === 'running' ? (summary.state.progress as BatchProgress | null) : null;

  return (
    <Stack gap="lg">
      <Group justify="space-between" align="flex-end">
        {summary && (
          <Group align="center">
            <NativeSelect
              aria-label={noun}
              data={list.data?.items.map((batch) => ({ value: batch.id, label: nameOf(batch) }))}
              value={summary.id}
              onChange={(event) => choose(event.currentTarget.value)}
            />
            <CaseLink of={summary} />
            <CaseStatus of={summary} />
          </Group>
        )}
        {start(({ id }) => setChoice({ chosen: id, by_hand: false }))}
      </Group>
      {others.map((batch) => (
        <Alert key={batch.id} color="yellow">
          {noun} of {nameOf(batch)} still waits for decisions.
          <Button variant="default" size="compact-sm" ml="sm" onClick={() => choose(batch.id)}>
            Show it
          </Button>
        </Alert>
      ))}
      {progress && (
        <Stack gap={4} role="status">
          <Text size="sm">
            {words(progress.pass)}: {progress.done} of {progress.total}
          </Text>
          <Progress aria-label="Progress" value={(100 * progress.done) / Math.max(1, progress.total)} animated />
        </Stack>
      )}
      <Loaded query={{ ...list, data: list.data?.items }} empty={empty}>
        {() =>
          summary && (
            <Contents key={summary.id} summary={summary}>
              {children}
            </Contents>
          )
        }
      </Loaded>
    </Stack>
  );
}

function Contents<Fields>({ summary, children }: Pick<Props<Fields>, 'children'> & { summary: CaseSummary }) {
  // Thousands of entries are read again only when the summary shows that the batch has moved on, and not while it runs.
  const { id, status, waiting_for, state } = summary;
  const at_rest = status === 'running' ? null : JSON.stringify([waiting_for, state]);
  const batch = useGet<CaseView>(path`/v1/cases/${id}`);
  const entries = useAll<Entry<Fields>>(path`/v1/cases/${id}/entries`);
  useDidUpdate(() => {
    if (at_rest !== null) void Promise.all([batch.refetch(), entries.refetch()]);
  }, [at_rest]);
  return <Loaded query={batch}>{(view) => <Loaded query={entries}>{(all) => children(view, all)}</Loaded>}</Loaded>;
}
