import { Stack, Text } from '@mantine/core';
import { Truck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CaseKind } from '../../../../policy/case-kinds.ts';
import type { CaseSummary } from '../../../../policy/contracts/cases.ts';
import type { Page } from '../../../../policy/contracts/common.ts';
import type { LateOrderState } from '../../../../policy/late-orders/contracts.ts';
import type { SubstitutionState } from '../../../../policy/substitutions/contracts.ts';
import { CaseLink, CaseStatus } from '../../case/labels.tsx';
import { useFormat } from '../../lib/format.ts';
import { useAll, useGet } from '../../lib/queries.ts';
import { words } from '../../lib/words.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Section } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';

const RECENT = 25;

interface Props<State> {
  title: string;
  empty: string;
  kind: CaseKind;
  location_id: string;
  matters?: (state: State) => boolean;
  columns: Record<string, (state: State, aCase: CaseSummary) => ReactNode>;
}

/** Every case that waits, however old, and then the latest few whatever has become of them. */
function LiveCases<State>({ title, empty, kind, location_id, matters = () => true, columns }: Props<State>) {
  const format = useFormat();
  const troubled = { kind, location_id, dormant: 'false' };
  const waiting = useAll<CaseSummary>('/v1/cases', { ...troubled, status: 'waiting' }, { live: true });
  const recent = useGet<Page<CaseSummary>>('/v1/cases', { ...troubled, limit: RECENT }, { live: true });
  const both =
    waiting.data && new Map([...waiting.data, ...(recent.data?.items ?? [])].map((aCase) => [aCase.id, aCase]));
  const data = both && [...both.values()].filter(({ state }) => matters(state as State));
  const own = Object.entries(columns).map(
    ([heading, cell]) =>
      [heading, { typed: true, cell: (aCase: CaseSummary) => cell(aCase.state as State, aCase) || '–' }] as const,
  );

  return (
    <Section title={title}>
      <Loaded query={{ ...waiting, data }} empty={<Empty title={empty} icon={Truck} />}>
        {(cases) => (
          <DataTable
            rows={cases}
            min_width={680}
            columns={{
              Case: (aCase) => (
                <>
                  <CaseLink of={aCase} />
                  <Text size="xs" c="dimmed" className="typed">
                    {aCase.order_id} · {format.time(aCase.opened_at)}
                  </Text>
                </>
              ),
              ...Object.fromEntries(own),
              Status: (aCase) => <CaseStatus of={aCase} />,
            }}
          />
        )}
      </Loaded>
    </Section>
  );
}

function goodwillInWords(state: LateOrderState, asking: boolean, money: (minor: number) => string): string {
  const { goodwill_asked_minor: asked, goodwill_granted_minor: granted } = state;
  const amounts = [granted && `${money(granted)} given`, asking && asked && `${money(asked)} proposed`];
  return amounts.filter(Boolean).join(', ') || (state.proposed_minor + state.answered_minor > 0 ? 'None given' : '');
}

export function LiveOrders({ location_id }: { location_id: string }) {
  const format = useFormat();
  return (
    <Stack gap="lg">
      <LiveCases<LateOrderState>
        title="Late orders"
        empty="No order is running late"
        kind="late_order"
        location_id={location_id}
        matters={({ stage }) => stage !== null}
        columns={{
          'Held up at': ({ stage }) => words(stage?.toLowerCase() ?? ''),
          Late: ({ minutes_late }) => minutes_late > 0 && `${minutes_late} min`,
          'New ETA': ({ revised_eta }) => revised_eta && format.time(revised_eta),
          Goodwill: (state, { waiting_for }) => goodwillInWords(state, waiting_for === 'approval', format.money),
        }}
      />
      <LiveCases<SubstitutionState>
        title="Substitutions"
        empty="Nothing is missing from the shelves"
        kind="substitution"
        location_id={location_id}
        columns={{
          Missing: ({ qty, name }) => `${qty} × ${name}`,
          Picker: ({ picker_instruction, substitute }) =>
            picker_instruction === 'swap' ? `Swap for ${substitute?.name}` : picker_instruction && 'Skip',
        }}
      />
    </Stack>
  );
}
