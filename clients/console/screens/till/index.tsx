import { Button, Card, Grid, Group, NativeSelect, Stack } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { CloudOff, MapPin } from 'lucide-react';
import { useState } from 'react';
import { useLocation, useRoute } from 'wouter';
import type { SaleSearch } from '../../../../policy/contracts/till.ts';
import { Step } from '../../case/step.tsx';
import { path } from '../../lib/api.ts';
import { useDraft } from '../../lib/drafts.ts';
import { useForm } from '../../lib/form.ts';
import { useLocations } from '../../lib/locations.ts';
import { useSession } from '../../lib/session.ts';
import { Page } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { EMPTY_BASKET } from './basket.ts';
import { StoreCredit } from './credit.tsx';
import { useEarlyScans } from './early-scans.ts';
import { FindByCustomer, ScanReceipt } from './find.tsx';
import { NewReturn, type NextReturn } from './new-return.tsx';
import { useOpenReturn } from './open-return.ts';
import { OpenReturns, ToDoHere } from './open-returns.tsx';
import { Outcome } from './outcome.tsx';
import { StockLookup } from './stock.tsx';

export default function Till() {
  const { tenant } = useSession();
  const { mine, query } = useLocations();
  const [, navigate] = useLocation();
  const case_id = useRoute('/till/:id')[1]?.id;
  // A till stays in its store, whoever signs in.
  const [kept, keep] = useLocalStorage({ key: `till ${tenant.id}`, defaultValue: '', getInitialValueInEffect: false });
  const location_id = mine.length === 1 ? mine[0]?.value : mine.find(({ value }) => value === kept)?.value;
  const [search, setSearch] = useDraft<SaleSearch | null>('till search', null);
  const form = useForm('till basket', EMPTY_BASKET);
  /** The return that has only just been confirmed at this till. */
  const [fresh_id, setFreshId] = useState<string | null>(null);
  const [next, setNext] = useDraft<NextReturn | null>('till next', null);
  const early = useEarlyScans();
  const begin = (to: SaleSearch | null, address = '/till') => {
    if (address === '/till') setNext(null);
    form.clear();
    setSearch(to);
    navigate(address);
  };
  const show = (id: string) => begin(null, path`/till/${id}`);
  const open = useOpenReturn((id, how) => {
    setFreshId(how === 'answered' ? id : null);
    show(id);
  });

  function content() {
    if (!location_id) {
      const choices = mine.map(({ value, label }) => (
        <Button key={value} variant="default" size="md" onClick={() => keep(value)}>
          {label}
        </Button>
      ));
      return (
        <Card>
          <Empty icon={MapPin} title="Where is this till?" action={<Group justify="center">{choices}</Group>}>
            {mine.length > 0 ? 'This device will remember.' : 'You have no location yet. Ask your admin for one.'}
          </Empty>
        </Card>
      );
    }
    if (open.in_doubt) {
      return (
        <Card role="alert">
          <Empty icon={CloudOff} title="Finding out whether that return went through">
            Its answer was lost. Hand nothing over yet: the till goes on as soon as Makegood can be reached.
          </Empty>
        </Card>
      );
    }
    if (search && !case_id) {
      return (
        <NewReturn
          key={JSON.stringify(search)}
          search={search}
          location_id={location_id}
          form={form}
          open={open}
          early={early}
          onNext={setNext}
          onReceived={show}
          onLeave={() => {
            early.take();
            open.reset();
            begin(null);
          }}
        />
      );
    }
    return (
      <>
        <ScanReceipt
          key={case_id}
          label={case_id ? 'Next receipt or ticket' : 'Receipt, order or ticket'}
          early={early}
          onSale={begin}
          onCase={show}
        />
        {case_id && next && (
          <Step title="There is more, from another sale" says={next.names.join(', ')}>
            <Button
              mr="auto"
              onClick={() => {
                begin(next.search);
                form.set({ picked: next.picked });
              }}
            >
              Go on with it
            </Button>
          </Step>
        )}
        {case_id ? (
          <Outcome
            key={`outcome ${case_id}`}
            id={case_id}
            location_id={location_id}
            is_fresh={case_id === fresh_id}
            onShown={() => setFreshId(null)}
          />
        ) : (
          <Grid gap="lg">
            <Grid.Col span={{ base: 12, sm: 6 }}>
              <Stack gap="lg">
                <FindByCustomer onSearch={begin} />
                <StockLookup />
                <StoreCredit />
              </Stack>
            </Grid.Col>
            <Grid.Col span={{ base: 12, sm: 6 }}>
              <OpenReturns location_id={location_id} />
            </Grid.Col>
          </Grid>
        )}
      </>
    );
  }

  return (
    <Page
      title="Till"
      actions={
        location_id && (
          <>
            <ToDoHere location_id={location_id} />
            <NativeSelect
              aria-label="This till's location"
              leftSection={<MapPin size={16} />}
              data={mine}
              value={location_id}
              onChange={({ target }) => keep(target.value)}
            />
          </>
        )
      }
    >
      <Loaded query={query} quiet>
        {content}
      </Loaded>
    </Page>
  );
}
