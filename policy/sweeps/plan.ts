import { formatMoney, sum } from '../money.ts';
import { daysBetween } from '../time.ts';
import type { CategoryCounts, PlannedEntry, SweepCounts } from './contracts.ts';
import { categoryKey } from './lines.ts';
import { isRemoval } from './removals.ts';

export const RECENT_DAYS = 7;
const REPEATED = 3;
const MOST_CATEGORIES = 10;

const naturally = new Intl.Collator('en', { numeric: true });

type OnShelf = Pick<PlannedEntry, 'shelf_zone' | 'line'>;

/** Zone A2 comes before A10, and goods without a zone come last. */
const alongTheWalk = (a: OnShelf, b: OnShelf): number =>
  Number(a.shelf_zone === null) - Number(b.shelf_zone === null) ||
  naturally.compare(a.shelf_zone ?? '', b.shelf_zone ?? '') ||
  a.line - b.line;

export const inWalkOrder = <Line extends OnShelf>(entries: Line[]): Line[] => entries.toSorted(alongTheWalk);

export function planLists(entries: PlannedEntry[]) {
  const planned = inWalkOrder(entries.filter(({ status }) => status !== 'flagged'));
  return {
    markdown_list: planned.filter(({ proposed_action }) => proposed_action === 'MARKDOWN'),
    pull_list: planned.filter(({ proposed_action }) => isRemoval(proposed_action)),
  };
}

export function countEntries(entries: PlannedEntry[]): SweepCounts {
  const having = (wanted: string) => entries.filter(({ status }) => status === wanted);
  const proposed = having('proposed');
  const pulls = proposed.filter(({ proposed_action }) => isRemoval(proposed_action));
  const markdowns = proposed.filter(({ proposed_action }) => proposed_action === 'MARKDOWN');
  return {
    lines: entries.length,
    markdowns: markdowns.length,
    pulls: pulls.length,
    monitored: having('no_action').length,
    flagged: having('flagged').length,
    already_applied: having('applied').length,
    value_at_stake_minor: sum(proposed.map(({ value_minor }) => value_minor)),
    markdown_cost_minor: sum(markdowns.map(({ cost_minor }) => cost_minor)),
    pull_value_minor: sum(pulls.map(({ cost_minor }) => cost_minor)),
  };
}

/**
 * The categories with urgent lines, the most value first. Band names are the tenant's own, so urgency is read from what
 * a band does. `earlier` holds the urgent categories of each other recent sweep.
 */
export function urgentCategories(entries: PlannedEntry[], urgent_pct: number, earlier: string[][]): CategoryCounts[] {
  const recent = earlier.map((categories) => new Set(categories.map(categoryKey)));
  const counted = new Map<string, CategoryCounts>();
  for (const { category, status, proposed_action, proposed_markdown_pct, value_minor } of entries) {
    if (category === null || status === 'flagged') continue;
    const key = categoryKey(category);
    const counts = counted.get(key) ?? {
      category,
      lines: 0,
      urgent_lines: 0,
      urgent_value_minor: 0,
      urgent_sweeps: 1 + recent.filter((sweep) => sweep.has(key)).length,
    };
    counted.set(key, counts);
    counts.lines += 1;
    if (!isRemoval(proposed_action) && proposed_markdown_pct < urgent_pct) continue;
    counts.urgent_lines += 1;
    counts.urgent_value_minor += value_minor;
  }
  return [...counted.values()]
    .filter(({ urgent_lines }) => urgent_lines > 0)
    .sort((a, b) => b.urgent_value_minor - a.urgent_value_minor);
}

/** Some urgent stock is normal in any large category, so it must both repeat and be a real share. */
export const overOrdered = (categories: CategoryCounts[]): CategoryCounts[] =>
  categories
    .filter(({ lines, urgent_lines, urgent_sweeps }) =>
      urgent_sweeps >= REPEATED ? urgent_lines * 10 >= lines : urgent_lines >= REPEATED && urgent_lines * 4 >= lines,
    )
    .slice(0, MOST_CATEGORIES);

export function describeCounts(counts: SweepCounts, currency: string): string {
  const money = (minor: number) => formatMoney(minor, currency);
  return (
    `${money(counts.value_at_stake_minor)} of stock is at stake. ` +
    `To mark down: ${counts.markdowns}, giving away ${money(counts.markdown_cost_minor)}. ` +
    `To pull: ${counts.pulls}, worth ${money(counts.pull_value_minor)}. ` +
    `For a manual look: ${counts.flagged} of ${counts.lines} lines.`
  );
}

export function describeSweepDate(sweep_date: string, today: string): string[] {
  const ahead = daysBetween(today, sweep_date);
  if (ahead === 0) return [];
  return ahead > 0
    ? ['This sweep is for tomorrow. Goods that expire today stay on sale, and are pulled at midnight.']
    : [`This sweep is for ${sweep_date}, a day gone by. Goods that have expired since need a sweep dated today.`];
}

export const describeCategory = (counts: CategoryCounts, currency: string): string =>
  `Over-ordered? ${counts.category}: ${counts.urgent_lines} of ${counts.lines} batches are urgent, worth ${formatMoney(counts.urgent_value_minor, currency)}, ` +
  `and it was urgent on ${counts.urgent_sweeps} of the last ${RECENT_DAYS} days.`;

const VERBS = { MONITOR: 'Watch', MARKDOWN: 'Mark down', PULL_FROM_SALE: 'Pull', DONATE_OR_WRITE_OFF: 'Write off' };

/** One line for an approver, or for whoever walks the floor. The ids come last, where Slack may cut a line short. */
export function describeEntry(entry: PlannedEntry, currency: string): string {
  const { proposed_action, qty_on_hand, name, sku, batch_id, regular_price_minor, new_price_minor } = entry;
  const goods = `${qty_on_hand ?? 'all'} × ${name ?? sku ?? `the goods on line ${entry.line}`}`;
  const ids = [name && sku, batch_id && `batch ${batch_id}`, `dated ${entry.expiry_date}`].filter(Boolean).join(', ');
  const price =
    new_price_minor === null
      ? ''
      : ` from ${formatMoney(regular_price_minor ?? 0, currency)} to ${formatMoney(new_price_minor, currency)}`;
  return `${entry.shelf_zone ?? 'No zone'}: ${VERBS[proposed_action]} ${goods}${price} (${ids})`;
}

export const toApprove = (entries: PlannedEntry[], currency: string) =>
  inWalkOrder(entries).map((entry) => ({
    entry_id: entry.entry_id,
    label: describeEntry(entry, currency),
    amount_minor: entry.cost_minor,
    remedy_id: null,
  }));

/** Leaves room for a heading in one Slack section, which is also less than Telegram takes. */
const LONGEST_PART = 2500;

/** Joins whole lines into at most `most` texts, the last of which says how many were left out. */
export function inParts(lines: string[], most: number): { texts: string[]; left_out: number } {
  const texts: string[] = [];
  for (const [index, line] of lines.entries()) {
    const last = texts.at(-1);
    if (last !== undefined && last.length + line.length < LONGEST_PART) texts.splice(-1, 1, `${last}\n${line}`);
    else if (texts.length < most) texts.push(line);
    else {
      const left_out = lines.length - index;
      return { texts: [...texts.slice(0, -1), `${last}\n…and ${left_out} more`], left_out };
    }
  }
  return { texts, left_out: 0 };
}
