import { Badge, Card, Drawer, Group, SegmentedControl, SimpleGrid, Stack, Table, Anchor } from '@mantine/core';
import { useState } from 'react';
import type { CaseSummary } from '../../../../policy/contracts/cases.ts';
import type { ClaimStatus } from '../../../../policy/claims/contracts.ts';
import { sum } from '../../../../policy/money.ts';
import { useFormat } from '../../lib/format.ts';
import { useAll, usePages } from '../../lib/queries.ts';
import { count, duration, secondsSince, words } from '../../lib/words.ts';
import { Page, Section, Stat } from '../../ui/page.tsx';
import { Empty, Loaded, More } from '../../ui/states.tsx';
import { Details } from '../cases/details.tsx';
import { CaseLink } from '../cases/labels.tsx';
import { claimState, useCase } from '../cases/state.ts';
import { History } from '../cases/story.tsx';
import { ClaimSteps, expectedOf } from './claim-steps.tsx';

const COLORS: Record<ClaimStatus, string> = {
  submitted: 'yellow',
  acknowledged: 'blue',
  accepted: 'violet',
  credited: 'green',
  rejected: 'gray',
  cancelled: 'gray',
};
const OPEN: ClaimStatus[] = ['submitted', 'acknowledged', 'accepted'];
const MONTH_SECONDS = 30 * 86_400;
const kind = 'supplier_claim';

export default function Purchasing() {
  const { money } = useFormat();
  const [view, setView] = useState('open');
  const [open_id, setOpenId] = useState<string | null>(null);
  const waiting = useAll<CaseSummary>('/v1/cases', { kind, status: 'waiting' }, { live: true });
  const closed = usePages<CaseSummary>('/v1/cases', { kind, status: 'closed' });

  const stat = (label: string, test: (claim: CaseSummary) => boolean) => {
    const claims = waiting.data?.filter(test);
    return (
      <Stat
        label={label}
        value={claims ? money(sum(claims.map((claim) => expectedOf(claimState(claim))))) : '–'}
        hint={claims && count(claims.length, 'claim')}
      />
    );
  };
  const oldest_first = waiting.data
    ?.filter((claim) => view === 'open' || claimState(claim).rma_status === view)
    .toReversed();
  return (
    <Page title="Purchasing" description="Claims against suppliers, for defects that were confirmed.">
      <SimpleGrid cols={{ base: 2, sm: 4 }}>
        {stat('Credit outstanding', () => true)}
        {stat('No answer yet', (claim) => claimState(claim).rma_status === 'submitted')}
        {stat('Awaiting credit', (claim) => claimState(claim).rma_status === 'accepted')}
        {stat('Older than 30 days', ({ opened_at }) => secondsSince(opened_at) > MONTH_SECONDS)}
      </SimpleGrid>
      <Group>
        <SegmentedControl
          aria-label="Status"
          value={view}
          onChange={setView}
          data={['open', ...OPEN, 'closed'].map((value) => ({ value, label: words(value) }))}
        />
      </Group>
      <Card padding={0}>
        <Loaded
          query={view === 'closed' ? closed : { ...waiting, data: oldest_first }}
          empty={<Empty title="No claims here">A claim opens by itself when a defect is confirmed.</Empty>}
        >
          {(claims) => <Claims claims={claims} onOpen={setOpenId} />}
        </Loaded>
        {view === 'closed' && <More query={closed} />}
      </Card>
      <Drawer
        opened={open_id !== null}
        onClose={() => setOpenId(null)}
        position="right"
        size="lg"
        title="Supplier claim"
        closeButtonProps={{ 'aria-label': 'Close' }}
      >
        {open_id && <Claim key={open_id} id={open_id} />}
      </Drawer>
    </Page>
  );
}

function Claims({ claims, onOpen }: { claims: CaseSummary[]; onOpen: (id: string) => void }) {
  const { money } = useFormat();
  return (
    <Table.ScrollContainer minWidth={600} type="native">
      <Table horizontalSpacing="md" highlightOnHover fz="sm">
        <Table.Thead>
          <Table.Tr>
            {['Claim', 'Supplier', 'Status', 'Age'].map((title) => (
              <Table.Th key={title}>{title}</Table.Th>
            ))}
            <Table.Th ta="right">Claimed</Table.Th>
            <Table.Th ta="right">Agreed</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {claims.map((row) => {
            const claim = claimState(row);
            const came_to_nothing = claim.rma_status === 'rejected' || claim.rma_status === 'cancelled';
            const agreed = came_to_nothing ? null : (claim.credited_minor ?? claim.accepted_minor);
            return (
              <Table.Tr key={row.id}>
                <Table.Td>
                  <Anchor component="button" size="sm" fw={600} onClick={() => onOpen(row.id)}>
                    {row.reference}
                  </Anchor>
                </Table.Td>
                <Table.Td className="typed">{claim.supplier_id ?? 'Unknown'}</Table.Td>
                <Table.Td>
                  <Group gap={4}>
                    <Badge color={COLORS[claim.rma_status]}>{words(row.outcome ?? claim.rma_status)}</Badge>
                    {row.attention.includes('overdue') && <Badge color="red">Overdue</Badge>}
                  </Group>
                </Table.Td>
                <Table.Td>{duration(secondsSince(row.opened_at))}</Table.Td>
                <Table.Td ta="right">{money(claim.claimed_minor)}</Table.Td>
                <Table.Td ta="right">{agreed === null ? '–' : money(agreed)}</Table.Td>
              </Table.Tr>
            );
          })}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}

const Claim = ({ id }: { id: string }) => (
  <Loaded query={useCase(id)}>
    {(claim) => (
      <Stack>
        <ClaimSteps of={claim} />
        <Section title="Evidence" actions={<CaseLink of={claim} />}>
          <Details of={claim} />
        </Section>
        <Section title="What happened">
          <History of={claim} />
        </Section>
      </Stack>
    )}
  </Loaded>
);
