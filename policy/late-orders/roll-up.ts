import type { DayCounts } from './contracts.ts';
import { sum } from '../money.ts';
import { type Cause, DELAY_STAGES, inWords } from './stages.ts';

/** How many orders were placed in one local hour, and what held them up; null for those that were not late. */
export interface Tally {
  hour: number;
  stage: Cause | null;
  count: number;
}

const CAUSES: Cause[] = [...DELAY_STAGES, 'UNKNOWN'];
const total = (tallies: readonly { count: number }[]) => sum(tallies.map(({ count }) => count));

export function countDay(tallies: readonly Tally[]): DayCounts {
  const by_hour = tallies
    .flatMap(({ hour, stage, count }) => (stage ? [{ hour, stage, count }] : []))
    .toSorted((a, b) => a.hour - b.hour || CAUSES.indexOf(a.stage) - CAUSES.indexOf(b.stage));
  const by_stage = CAUSES.map((stage) => ({ stage, count: total(by_hour.filter((cell) => cell.stage === stage)) }))
    .filter(({ count }) => count > 0)
    .toSorted((a, b) => b.count - a.count);
  return { orders: total(tallies), late: total(by_hour), by_stage, by_hour };
}

const clock = (hour: number) => `${String(hour).padStart(2, '0')}:00`;

/** One line per stage, with its hours. */
export const tableOf = ({ by_stage, by_hour }: DayCounts): string =>
  by_stage
    .map(({ stage, count }) => {
      const hours = by_hour
        .filter((cell) => cell.stage === stage)
        .map((cell) => `${cell.count} at ${clock(cell.hour)}`);
      return `${stage}: ${count} (${hours.join(', ')})`;
    })
    .join('\n');

export function plainSummary({ orders, late, by_stage: [first, second], by_hour }: DayCounts): string {
  if (!first) return orders === 0 ? 'No orders were reported.' : `No order ran late, out of ${orders}.`;
  const opening = `${late} of ${orders} orders ran late.`;
  if (first.count === second?.count || first.count === 1) return `${opening} No one cause stands out.`;
  const peak = by_hour.filter(({ stage }) => stage === first.stage).reduce((a, b) => (b.count > a.count ? b : a));
  return `${opening} The commonest cause was ${inWords(first.stage)} (${first.count}), with ${peak.count} placed in the hour from ${clock(peak.hour)}.`;
}

/** True if every time in the summary bounds an hour with late orders, and every other figure is one of the counts. */
export function keepsToCounts(summary: string, { orders, late, by_stage, by_hour }: DayCounts): boolean {
  const hours = new Set(by_hour.flatMap(({ hour }) => [clock(hour), clock(hour + 1), clock((hour + 1) % 24)]));
  const counts = new Set([orders, late, ...[...by_stage, ...by_hour].map(({ count }) => count)].map(String));
  const figures = summary.match(/\p{N}+(?:[:.,]\p{N}+)*%?/gu) ?? [];
  return figures.every((figure) => hours.has(figure.padStart(5, '0')) || counts.has(figure));
}
