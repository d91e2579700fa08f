import { Group, NativeSelect, TextInput } from '@mantine/core';
import { useLocation, useRoute } from 'wouter';
import { useForm } from '../../lib/form.ts';
import { useSession } from '../../lib/session.ts';
import { Page } from '../../ui/page.tsx';
import { Tabbed } from '../../ui/tabbed.tsx';
import { Credit } from './credit.tsx';
import { CreditNotes, Journal, Refunds, WriteOffs } from './lists.tsx';
import { Totals } from './totals.tsx';

const MONTHS_OFFERED = 24;

/** Newest first, each as its first and last day. */
function recentMonths(timeZone: string) {
  const [year = 0, month = 0] = new Date().toLocaleDateString('en-CA', { timeZone }).split('-').map(Number);
  return Array.from({ length: MONTHS_OFFERED }, (_, back) => {
    const [first, last] = [new Date(Date.UTC(year, month - back - 1)), new Date(Date.UTC(year, month - back, 0))];
    const label = first.toLocaleDateString('en', { month: 'long', year: 'numeric', timeZone: 'UTC' });
    return { label, value: [first, last].map((day) => day.toISOString().slice(0, 10)).join() };
  });
}

const daysIn = (month = '') => {
  const [from = '', to = ''] = month.split(',');
  return { from, to };
};

export default function Finance() {
  const [, navigate] = useLocation();
  const tab = useRoute('/finance/:tab')[1]?.tab ?? 'totals';
  const months = recentMonths(useSession().tenant.time_zone);
  const { values: days, field, set } = useForm('finance days', daysIn(months[0]?.value));
  const chosen = `${days.from},${days.to}`;
  return (
    <Page title="Finance" description="The books of what went back to customers. A day that has ended never changes.">
      <Group>
        <NativeSelect
          label="Month"
          data={
            months.some(({ value }) => value === chosen) ? months : [{ value: chosen, label: 'Other days' }, ...months]
          }
          value={chosen}
          onChange={({ target }) => set(daysIn(target.value))}
        />
        <TextInput type="date" label="From" {...field('from')} />
        <TextInput type="date" label="To" {...field('to')} />
      </Group>
      <Tabbed
        value={tab}
        onChange={(next) => navigate(`/finance/${next}`)}
        tabs={{
          totals: ['Totals', <Totals days={days} />],
          refunds: ['Refunds', <Refunds days={days} />],
          'credit-notes': ['Credit notes', <CreditNotes days={days} />],
          journal: ['Journal', <Journal days={days} />],
          credit: ['Store credit', <Credit days={days} />],
          'write-offs': ['Write-offs', <WriteOffs days={days} />],
        }}
      />
    </Page>
  );
}
