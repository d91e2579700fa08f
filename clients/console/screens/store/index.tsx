import { NativeSelect } from '@mantine/core';
import { useDraft } from '../../lib/drafts.ts';
import { useLocations } from '../../lib/locations.ts';
import { Page } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Tabbed } from '../../ui/tabbed.tsx';
import { Issues } from './issues.tsx';
import { LiveOrders } from './live.tsx';
import { Sweeps } from './sweeps.tsx';

export default function Store() {
  const { query, mine } = useLocations();
  const [chosen, choose] = useDraft('store location', '');
  const [tab, setTab] = useDraft('store tab', 'live');
  const location_id = (mine.find(({ value }) => value === chosen) ?? mine[0])?.value;

  return (
    <Page
      title="Store"
      description="Orders in trouble now, stock near its date, and what customers complained of"
      actions={
        <NativeSelect
          aria-label="Store"
          data={mine}
          value={location_id ?? ''}
          onChange={(event) => choose(event.currentTarget.value)}
        />
      }
    >
      <Loaded query={query}>
        {() =>
          location_id === undefined ? (
            <Empty title="You work at no store" />
          ) : (
            <Tabbed
              key={location_id}
              value={tab}
              onChange={setTab}
              tabs={{
                live: ['Live orders', <LiveOrders location_id={location_id} />],
                sweep: ['Expiry sweep', <Sweeps location_id={location_id} />],
                issues: ['Issues', <Issues location_id={location_id} />],
              }}
            />
          )
        }
      </Loaded>
    </Page>
  );
}
