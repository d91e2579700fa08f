import type { summarise } from './rounds.ts';

type Summary = ReturnType<typeof summarise>;

const shown = (value: number) => value.toLocaleString('en', { maximumSignificantDigits: 3 });

function rowOf(name: string, { median, min, max, unit, rounds, at_least, at_most, met }: Summary, judged: boolean) {
  const inUnit = (value: number) => (/^\w/.test(unit) ? `${shown(value)} ${unit}` : shown(value) + unit);
  const target = at_least ? `at least ${inUnit(at_least)}` : at_most && `at most ${inUnit(at_most)}`;
  const verdict = !judged ? '' : met ? ': met' : ': **missed**';
  return [
    `\`${name}\``,
    inUnit(median),
    rounds.length > 1 ? `${shown(min)}–${shown(max)}` : '',
    target ? target + verdict : '',
  ];
}

/** In Markdown. The figures that have a target come first. */
export function tableOf(figures: Record<string, Summary>, { judged }: { judged: boolean }): string {
  const heading = ['Figure', 'Median', 'Range of rounds', 'Target'];
  const rows = Object.entries(figures)
    .map(([name, summary]) => rowOf(name, summary, judged))
    .toSorted((a, b) => Number(!a[3]) - Number(!b[3]));
  const widths = heading.map((_, column) => Math.max(...[heading, ...rows].map((row) => row[column].length)));
  return [heading, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}
