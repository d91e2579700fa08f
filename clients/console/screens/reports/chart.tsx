import '@mantine/charts/styles.css';
import { BarChart } from '@mantine/charts';
import type { Report } from '../../../../policy/contracts/reports.ts';
import { useShow } from '../../lib/report-values.ts';
import { Caption } from '../../ui/text.tsx';

const COLORS = ['teal.7', 'orange.6'];
const MOST_BARS = 8;

/** Which columns name a bar, and which give its lengths. */
const CHARTS: Partial<Record<string, { by: string[]; series: string[]; stacked?: boolean }>> = {
  money: { by: ['reason', 'kind'], series: ['amount'] },
  automatic: { by: ['day'], series: ['by_policy', 'by_person'], stacked: true },
  decisions: { by: ['case_kind'], series: ['median', 'slow'] },
  delays: { by: ['stage'], series: ['orders'] },
  substitutions: { by: ['answer'], series: ['offers'] },
  markdowns_by_band: { by: ['key'], series: ['sold', 'written_off'], stacked: true },
  markdowns_by_category: { by: ['key'], series: ['sold', 'written_off'], stacked: true },
  waste: { by: ['day'], series: ['markdowns', 'write_offs'], stacked: true },
  models: { by: ['case_kind'], series: ['per_case'] },
};

export function ReportChart({ report: { name, columns, rows } }: { report: Report }) {
  const show = useShow();
  const chart = CHARTS[name];
  const pick = (keys: string[] = []) => columns.filter(({ key }) => keys.includes(key));
  const [by, series] = [pick(chart?.by), pick(chart?.series)];
  if (!series.some(({ key }) => rows.some((row) => row[key]))) return null;

  const over_time = by[0]?.unit === 'date';
  const data = (over_time ? rows : rows.slice(0, MOST_BARS)).map((row) => ({
    ...row,
    bar: by.map(({ key, unit }) => show(row[key], unit).slice(0, 24)).join(' · '),
  }));
  const unit = series[0]?.unit ?? 'count';
  const measure = { allowDecimals: unit === 'usd', tickFormatter: (value: number) => show(value, unit) };
  return (
    <>
      <BarChart
        aria-hidden
        barChartProps={{ accessibilityLayer: false }}
        h={over_time ? 220 : 70 + data.length * 18 * (series.length + 1)}
        data={data}
        dataKey="bar"
        type={chart?.stacked ? 'stacked' : 'default'}
        orientation={over_time ? 'horizontal' : 'vertical'}
        gridAxis={over_time ? 'x' : 'y'}
        series={series.map(({ key, label }, index) => ({ name: key, label, color: COLORS[index] }))}
        valueFormatter={(value) => show(value, unit)}
        xAxisProps={over_time ? {} : measure}
        yAxisProps={over_time ? { ...measure, width: 80 } : { width: 150 }}
        maxBarWidth={36}
        withLegend={series.length > 1}
      />
      {data.length < rows.length && (
        <Caption>
          The first {data.length} of {rows.length} rows
        </Caption>
      )}
    </>
  );
}
