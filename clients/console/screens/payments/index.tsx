import { Button, Card, Stack } from '@mantine/core';
import { CircleCheck } from 'lucide-react';
import { useState } from 'react';
import { countOf } from '../../../../policy/words.ts';
import type { Page as PageOf } from '../../../../policy/contracts/common.ts';
import type { DifferenceView, ReconciliationView } from '../../../../policy/contracts/reconciliation.ts';
import { useAction } from '../../lib/action.ts';
import { api } from '../../lib/api.ts';
import { useFormat } from '../../lib/format.ts';
import { useGet, usePages } from '../../lib/queries.ts';
import { words } from '../../lib/words.ts';
import { Page } from '../../ui/page.tsx';
import { Empty, Loaded, More } from '../../ui/states.tsx';
import { Tabbed } from '../../ui/tabbed.tsx';
import { Difference } from './difference.tsx';

export default function Payments() {
  const [status, setStatus] = useState('open');
  const run = useAction('reconcile', () => api.post('/v1/reconciliations', {}), { done: 'Comparing now' });
  const button = (
    <Button variant="default" {...run.button()}>
      Reconcile now
    </Button>
  );
  return (
    <Page title="Payments" description={<LastRun />} actions={button}>
      <Tabbed
        value={status}
        onChange={setStatus}
        tabs={{
          open: ['Open differences', <Differences status="open" />],
          resolved: ['Resolved', <Differences status="resolved" />],
        }}
      />
    </Page>
  );
}

function LastRun() {
  const { dateTime } = useFormat();
  const runs = useGet<PageOf<ReconciliationView>>('/v1/reconciliations', { limit: 1 }, { live: true }).data?.items;
  if (!runs?.[0]) return runs && 'The ledger has not been compared with a payment provider yet.';
  const compared = runs[0].comparisons.map(({ provider, refunds }) =>
    refunds === null ? `${words(provider)} could not be read` : `${countOf(refunds, 'refund')} at ${words(provider)}`,
  );
  return `Last compared ${dateTime(runs[0].finished_at)}: ${compared.join(', ') || 'there is no payment provider'}.`;
}

function Differences({ status }: { status: string }) {
  const differences = usePages<DifferenceView>('/v1/payment-differences', { status, limit: 20 }, { live: true });
  const empty = (
    <Card>
      <Empty icon={CircleCheck} title={`No ${status} differences`}>
        A refund on which the ledger and its provider disagree would be here.
      </Empty>
    </Card>
  );
  return (
    <Stack>
      <Loaded query={differences} empty={empty}>
        {(items) => items.map((item) => <Difference key={item.id} of={item} />)}
      </Loaded>
      <More query={differences} />
    </Stack>
  );
}
