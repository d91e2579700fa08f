import { Card, Group, NativeSelect, Stack, Text, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { CircleCheck, Search } from 'lucide-react';
import { useLocation, useRoute, useSearchParams } from 'wouter';
import { CASE_KINDS } from '../../../../policy/case-kinds.ts';
import type { CaseStatus as Status, CaseSummary } from '../../../../policy/contracts/cases.ts';
import { CaseLink, CaseStatus } from '../../case/labels.tsx';
import { useCase } from '../../case/state.ts';
import { useFormat } from '../../lib/format.ts';
import { useLocations } from '../../lib/locations.ts';
import { usePages } from '../../lib/queries.ts';
import { choices, duration, secondsSince, words } from '../../lib/words.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Page } from '../../ui/page.tsx';
import { Empty, Loaded, More } from '../../ui/states.tsx';
import { Tabbed } from '../../ui/tabbed.tsx';
import { CasePage, Work } from './case-page.tsx';

const STATUSES: Status[] = ['running', 'waiting', 'closed'];

export default function Cases() {
  const [, navigate] = useLocation();
  const id = useRoute('/cases/:id')[1]?.id;
  if (id && id !== 'attention') return <CasePage key={id} id={id} />;
  return (
    <Page title="Cases">
      <Tabbed
        value={id ?? 'all'}
        onChange={(tab) => navigate(tab === 'all' ? '/cases' : '/cases/attention')}
        tabs={{ all: ['All cases', <AllCases />], attention: ['Needs attention', <NeedsAttention />] }}
      />
    </Page>
  );
}

/** A link may carry other parameters, which the API would refuse. */
const FILTERS = new Set([
  'search',
  'kind',
  'status',
  'location_id',
  'waiting_for',
  'order_id',
  'customer_id',
  'reference',
  'needs_attention',
]);

function AllCases() {
  const { dateTime } = useFormat();
  const locations = useLocations();
  // The filters live in the address, so that Back and a shared link keep them.
  const [params, setParams] = useSearchParams();
  const filters = Object.fromEntries([...params].filter(([name]) => FILTERS.has(name)));
  const filter = (name: string) => ({
    value: filters[name] ?? '',
    onChange: ({ target }: { target: { value: string } }) =>
      setParams({ ...filters, [name]: target.value }, { replace: true }),
  });
  const [search] = useDebouncedValue(filters.search?.trim(), 250);
  const cases = usePages<CaseSummary>('/v1/cases', { ...filters, search }, { live: !search, keep: true });
  return (
    <Stack>
      <Group gap="xs">
        <TextInput
          type="search"
          aria-label="Search"
          placeholder="Reference, order, receipt, email or phone"
          leftSection={<Search size={16} />}
          flex="1 1 20rem"
          maxLength={200}
          {...filter('search')}
        />
        <NativeSelect aria-label="Kind" data={choices(CASE_KINDS, 'Every kind')} {...filter('kind')} />
        <NativeSelect aria-label="Status" data={choices(STATUSES, 'Any status')} {...filter('status')} />
        <NativeSelect aria-label="Location" data={locations.filter} {...filter('location_id')} />
      </Group>
      <Card padding={0}>
        <Loaded
          query={cases}
          empty={<Empty title="No cases found">A search needs the whole reference, number or address.</Empty>}
        >
          {(items) => (
            <DataTable
              rows={items}
              min_width={680}
              horizontalSpacing="sm"
              highlightOnHover
              fz="sm"
              columns={{
                Case: (item) => <CaseLink of={item} />,
                Kind: ({ kind }) => words(kind),
                Status: (item) => <CaseStatus of={item} />,
                Order: ({ order_id }) => (
                  <Text size="sm" truncate maw={{ base: 90, lg: 240 }}>
                    {order_id}
                  </Text>
                ),
                Location: ({ location_id }) => locations.nameOf(location_id),
                Opened: ({ opened_at }) => (
                  <Text span inherit c="dimmed">
                    {dateTime(opened_at)}
                  </Text>
                ),
              }}
            />
          )}
        </Loaded>
        <More query={cases} />
      </Card>
    </Stack>
  );
}

function NeedsAttention() {
  const { nameOf } = useLocations();
  const cases = usePages<CaseSummary>('/v1/cases', { needs_attention: true, limit: 10 }, { live: true });
  const empty = (
    <Card>
      <Empty icon={CircleCheck} title="Nothing needs attention">
        Failed payments, customers who have not been told and stalled cases would be here.
      </Empty>
    </Card>
  );
  return (
    <Stack>
      <Loaded query={cases} empty={empty}>
        {(items) =>
          items.map((item) => (
            <Card key={item.id}>
              <Stack gap="sm">
                <Group gap="xs">
                  <CaseLink of={item} />
                  <Text size="sm" c="dimmed" mr="auto">
                    {[
                      words(item.kind),
                      nameOf(item.location_id),
                      `opened ${duration(secondsSince(item.opened_at))} ago`,
                    ]
                      .filter(Boolean)
                      .join(' · ')}
                  </Text>
                  <CaseStatus of={item} />
                </Group>
                <Mend id={item.id} />
              </Stack>
            </Card>
          ))
        }
      </Loaded>
      <More query={cases} />
    </Stack>
  );
}

const Mend = ({ id }: { id: string }) => (
  <Loaded query={useCase(id)} quiet>
    {(aCase) => <Work of={aCase} />}
  </Loaded>
);
