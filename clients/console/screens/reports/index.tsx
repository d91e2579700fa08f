import { Group, NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import type { ReportsView } from '../../../../policy/contracts/reports.ts';
import { path } from '../../lib/api.ts';
import { useForm } from '../../lib/form.ts';
import { useLocations } from '../../lib/locations.ts';
import { useGet } from '../../lib/queries.ts';
import { Page, Section } from '../../ui/page.tsx';
import { Downloads, NothingInPeriod, ReportTable } from '../../ui/report.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Aims } from './aims.tsx';
import { ReportChart } from './chart.tsx';

export default function Reports() {
  const { values: filter, field } = useForm('report filter', { from: '', to: '', location_id: '' });
  const locations = useLocations();
  const query = useGet<ReportsView>('/v1/reports', filter, { keep: true });

  return (
    <Page title="Reports" description="What making good costs, and how quickly it happens">
      <Group>
        <TextInput type="date" label="From" {...field('from')} value={filter.from || (query.data?.from ?? '')} />
        <TextInput type="date" label="To" {...field('to')} value={filter.to || (query.data?.to ?? '')} />
        <NativeSelect label="Location" data={locations.filter} {...field('location_id')} />
      </Group>
      <Loaded query={query}>
        {({ reports }) => (
          <SimpleGrid cols={{ base: 1, lg: 2 }}>
            {reports.map((report) => (
              <Section
                key={report.name}
                title={report.title}
                description={report.description}
                actions={<Downloads title={report.title} url={path`/v1/reports/${report.name}`} query={filter} />}
              >
                {report.rows.length === 0 ? (
                  <NothingInPeriod />
                ) : report.name === 'support' ? (
                  <Aims report={report} />
                ) : (
                  <>
                    <ReportChart report={report} />
                    <ReportTable report={report} />
                  </>
                )}
              </Section>
            ))}
          </SimpleGrid>
        )}
      </Loaded>
    </Page>
  );
}
