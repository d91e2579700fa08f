import { Alert, Anchor, SimpleGrid, Stack } from '@mantine/core';
import { Link } from 'wouter';
import { countOf } from '../../../../policy/words.ts';
import type { BooksView, Days } from '../../../../policy/contracts/books.ts';
import { useFormat } from '../../lib/format.ts';
import { useGet } from '../../lib/queries.ts';
import { Section, Stat } from '../../ui/page.tsx';
import { Downloads, NothingInPeriod, ReportTable } from '../../ui/report.tsx';
import { Loaded } from '../../ui/states.tsx';

const Gap = ({ tab, children }: { tab: string; children: string }) => (
  <Alert color="yellow">
    {children}{' '}
    <Anchor component={Link} href={`/finance/${tab}`} size="sm" underline="always">
      See which
    </Anchor>
  </Alert>
);

export function Totals({ days }: { days: Days }) {
  const { money, date } = useFormat();
  return (
    <Loaded query={useGet<BooksView>('/v1/books', days)}>
      {({ to, reports, credit_liability_minor, unknown_rates, unknown_costs, names_seller }) => {
        const total = (name: string, key: string) =>
          money(Number(reports.find((report) => report.name === name)?.total[key]));
        const lacks_rate = reports.some(
          ({ name, rows }) => name === 'tax' && rows.some(({ rate }) => rate === 'unknown'),
        );
        return (
          <Stack gap="lg">
            {!names_seller && (
              <Alert color="yellow">
                Credit notes are going out without your address and tax number. An admin enters them under Settings,
                Shop.
              </Alert>
            )}
            {unknown_rates > 0 && (
              <Gap tab="credit-notes">{`A tax rate is unknown on ${countOf(unknown_rates, 'credit note')}.`}</Gap>
            )}
            {unknown_rates === 0 && lacks_rate && (
              <Gap tab="journal">The journal has amounts whose tax rate is unknown.</Gap>
            )}
            {unknown_costs > 0 && (
              <Gap tab="write-offs">{`The journal lacks ${countOf(unknown_costs, 'write-off')} of goods that had no cost.`}</Gap>
            )}
            <SimpleGrid cols={{ base: 1, sm: 3 }}>
              <Stat label="Tax given back" value={total('tax', 'tax_minor')} />
              <Stat label="Cash paid out" value={total('cash', 'cash_minor')} />
              <Stat
                label="Credit outstanding"
                value={money(credit_liability_minor)}
                hint={`At the end of ${date(to)}`}
              />
            </SimpleGrid>
            {reports.map((report) => (
              <Section
                key={report.name}
                title={report.title}
                description={report.description}
                actions={<Downloads title={report.title} url={`/v1/books/${report.name}`} query={days} />}
              >
                {report.rows.length === 0 ? (
                  <NothingInPeriod />
                ) : (
                  <ReportTable report={report} whole={report.name !== 'cash'} />
                )}
              </Section>
            ))}
          </Stack>
        );
      }}
    </Loaded>
  );
}
