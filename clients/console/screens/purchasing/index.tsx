import { Anchor, Badge, Card, Drawer, Group, SegmentedControl, SimpleGrid, Stack } from '@mantine/core';
import { useState } from 'react';
import { countOf } from '../../../../policy/words.ts';
import type { SupplierClaimState, SupplierClaimStatus } from '../../../../policy/claims/contracts.ts';
import type { CaseSummary } from '../../../../policy/contracts/cases.ts';
import { sum } from '../../../../policy/money.ts';
import { Details } from '../../case/details.tsx';
import { CaseLink } from '../../case/labels.tsx';
import { supplierClaimState, useCase } from '../../case/state.ts';
import { History } from '../../case/story.tsx';
import { useFormat } from '../../lib/format.ts';
import { useNames } from '../../lib/names.ts';
import { useAll, usePages } from '../../lib/queries.ts';
import { choices, duration, secondsSince, words } from '../../lib/words.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Page, Section, Stat } from '../../ui/page.tsx';
import { Empty, Loaded, More } from '../../ui/states.tsx';
import { ClaimSteps, expectedOf } from './claim-steps.tsx';

const COLORS: Record<SupplierClaimStatus, string> = {
  submitted: 'yellow',
  acknowledged: 'blue',
  accepted: 'violet',
  credited: 'green',
  rejected: 'gray',
  cancelled: 'gray',
};
const OPEN: SupplierClaimStatus[] = ['submitted', 'acknowledged', 'accepted'];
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
        value={claims ? money(sum(claims.map((claim) => expectedOf(supplierClaimState(claim))))) : '–'}
        hint={claims && countOf(claims.length, 'claim')}
      />
    );
  };
  const oldest_first = waiting.data
    ?.filter((claim) => view === 'open' || supplierClaimState(claim).rma_status === view)
    .toReversed();
  return (
    <Page title="Purchasing" description="Claims against suppliers, for defects that were confirmed.">
      <SimpleGrid cols={{ base: 2, sm: 4 }}>
        {stat('Credit outstanding', () => true)}
        {stat('No answer yet', (claim) => supplierClaimState(claim).rma_status === 'submitted')}
        {stat('Awaiting credit', (claim) => supplierClaimState(claim).rma_status === 'accepted')}
        {stat('Older than 30 days', ({ opened_at }) => secondsSince(opened_at) > MONTH_SECONDS)}
      </SimpleGrid>
      <Group>
        <SegmentedControl
          aria-label="Status"
          value={view}
          onChange={setView}
          data={choices(['open', ...OPEN, 'closed'])}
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
      <Drawer opened={open_id !== null} onClose={() => setOpenId(null)} size="lg" title="Supplier claim">
        {open_id && <Claim key={open_id} id={open_id} />}
      </Drawer>
    </Page>
  );
}

function Claims({ claims, onOpen }: { claims: CaseSummary[]; onOpen: (id: string) => void }) {
  const { supplier } = useNames();
  const { money } = useFormat();
  function agreed({ rma_status, credited_minor, accepted_minor }: SupplierClaimState): string {
    const came_to_nothing = rma_status === 'rejected' || rma_status === 'cancelled';
    const amount = credited_minor ?? accepted_minor;
    return came_to_nothing || amount === null ? '–' : money(amount);
  }
  return (
    <DataTable
      rows={claims.map((row) => ({ ...row, claim: supplierClaimState(row) }))}
      min_width={600}
      horizontalSpacing="md"
      highlightOnHover
      fz="sm"
      columns={{
        Claim: ({ id, reference }) => (
          <Anchor component="button" size="sm" fw={600} onClick={() => onOpen(id)}>
            {reference}
          </Anchor>
        ),
        Supplier: { typed: true, cell: ({ claim }) => supplier(claim.supplier_id) || 'Unknown' },
        Status: ({ claim, outcome, attention }) => (
          <Group gap={4}>
            <Badge color={COLORS[claim.rma_status]}>{words(outcome ?? claim.rma_status)}</Badge>
            {attention.includes('overdue') && <Badge color="red">Overdue</Badge>}
          </Group>
        ),
        Age: ({ opened_at }) => duration(secondsSince(opened_at)),
        Claimed: { right: true, cell: ({ claim }) => money(claim.claimed_minor) },
        Agreed: { right: true, cell: ({ claim }) => agreed(claim) },
      }}
    />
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
