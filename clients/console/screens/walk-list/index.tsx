import { Text, Button, NativeSelect, SegmentedControl, Stack } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import { ClipboardList, Printer } from 'lucide-react';
import { createPortal } from 'react-dom';
import { useLocation, useRoute } from 'wouter';
import { countOf } from '../../../../policy/words.ts';
import type { CaseSummary } from '../../../../policy/contracts/cases.ts';
import type { Page as ListPage } from '../../../../policy/contracts/common.ts';
import type { SweepState, Ticks, WalkList } from '../../../../policy/sweeps/contracts.ts';
import { path } from '../../../sdk/transport.ts';
import { api } from '../../lib/api.ts';
import { useDraft } from '../../lib/drafts.ts';
import { useFormat } from '../../lib/format.ts';
import { useLocations } from '../../lib/locations.ts';
import { queryClient, useGet } from '../../lib/queries.ts';
import { Page, Section } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';

type Line = WalkList['lines'][number];

export default function WalkLists() {
  const [, navigate] = useLocation();
  const { date } = useFormat();
  const { nameOf } = useLocations();
  const named = useRoute('/walk-list/:id')[1]?.id;
  const sweeps = useGet<ListPage<CaseSummary>>('/v1/cases', { kind: 'sweep', limit: 50 }, { live: true });
  const applied = sweeps.data?.items.filter(
    ({ id, state, outcome }) => id === named || outcome === 'applied' || (state as SweepState).counts['applied'],
  );
  const id = named ?? applied?.[0]?.id;
  const choices = applied?.map((sweep) => ({
    value: sweep.id,
    label: `${nameOf(sweep.location_id)}, ${date((sweep.state as SweepState).sweep_date)}`,
  }));
  const actions = id && (
    <>
      <NativeSelect
        aria-label="Sweep"
        data={choices}
        value={id}
        onChange={({ target }) => navigate(path`/walk-list/${target.value}`)}
      />
      <Button variant="default" leftSection={<Printer size={16} />} onClick={() => window.print()}>
        Print
      </Button>
    </>
  );
  return (
    <Page title="Walk-list" actions={actions}>
      <Loaded
        query={{ ...sweeps, data: applied }}
        empty={<Empty icon={ClipboardList} title="No sweep has been approved yet" />}
      >
        {() => id && <Walk key={id} id={id} />}
      </Loaded>
    </Page>
  );
}

const VIEWS: Record<string, (line: Line) => boolean> = {
  All: () => true,
  'To do': ({ ticked_at }) => ticked_at === null,
  Pulls: ({ action }) => action !== 'MARKDOWN',
};

function Walk({ id }: { id: string }) {
  const format = useFormat();
  const { nameOf } = useLocations();
  const [view, setView] = useDraft('walk-list view', 'All');
  const url = path`/v1/sweeps/${id}/walk-list`;
  const query = useGet<WalkList>(url, {}, { live: true });
  // Not `useAction`: ticks come quicker than answers, and each shows at once.
  const tick = useMutation({
    scope: { id: url },
    mutationFn: (ticks: Ticks) => api.post(path`/v1/sweeps/${id}/ticks`, ticks),
    onMutate: ({ lines, done }) => {
      void queryClient.cancelQueries({ queryKey: [url] });
      const ticked_at = done ? new Date().toISOString() : null;
      queryClient.setQueryData<WalkList>(
        [url, {}],
        (list) =>
          list && {
            ...list,
            lines: list.lines.map((each) => (lines.includes(each.line) ? { ...each, ticked_at } : each)),
          },
      );
    },
    onError: () => {
      notifications.show({ color: 'red', message: 'That tick was not saved. Tick it again.' });
      return query.refetch();
    },
  });
  const whatToDo = ({ action, price_minor }: Line) =>
    price_minor !== null
      ? `Label ${format.money(price_minor)}`
      : action === 'DONATE_OR_WRITE_OFF'
        ? 'Pull; may be donated'
        : 'Pull';
  const which = ({ sku, batch_id, expiry_date }: Line) =>
    [sku, batch_id && `lot ${batch_id}`, format.date(expiry_date)].filter(Boolean).join(' · ');

  return (
    <Loaded query={query}>
      {({ lines, location_id, sweep_date }) => {
        const shown = lines.filter(VIEWS[view] ?? Boolean);
        const left = lines.filter(({ ticked_at }) => ticked_at === null);
        return (
          <Stack maw={720}>
            <Text role="status">
              {lines.length - left.length} of {lines.length} done.{' '}
              {countOf(left.filter(({ action }) => action !== 'MARKDOWN').length, 'pull')} left.
            </Text>
            <SegmentedControl aria-label="Lines to show" data={Object.keys(VIEWS)} value={view} onChange={setView} />
            {[...new Set(shown.map(({ shelf_zone }) => shelf_zone))].map((zone) => (
              <Section key={zone} title={zone ? `Zone ${zone}` : 'No zone'}>
                {shown
                  .filter(({ shelf_zone }) => shelf_zone === zone)
                  .map((line) => (
                    <label key={line.line} className="walk-line" data-pull={line.action !== 'MARKDOWN'}>
                      <input
                        type="checkbox"
                        checked={line.ticked_at !== null}
                        onChange={({ target }) => tick.mutate({ lines: [line.line], done: target.checked })}
                      />
                      <span className="typed">
                        <strong>{whatToDo(line)}:</strong> {line.qty ?? 'all'} × {line.name}
                        <small>{which(line)}</small>
                      </span>
                    </label>
                  ))}
              </Section>
            ))}
            {createPortal(
              <div className="slip sheet">
                <h1>
                  Walk-list for {nameOf(location_id)}, {format.date(sweep_date)}
                </h1>
                <table>
                  <tbody>
                    {shown.map((line) => (
                      <tr key={line.line}>
                        {[
                          line.ticked_at ? '☑' : '☐',
                          line.shelf_zone,
                          whatToDo(line),
                          `${line.qty ?? 'all'} × ${line.name}`,
                          which(line),
                        ].map((cell, index) => (
                          <td key={index}>{cell}</td>
                        ))}
                      </tr>
                    ))}
                  </tbody>
                </table>
              </div>,
              document.body,
            )}
          </Stack>
        );
      }}
    </Loaded>
  );
}
