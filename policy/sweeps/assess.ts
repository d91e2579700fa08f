import type { Policy } from '../contracts/policy.ts';
import { extendedPrice, formatMoney, fromThousandths, shareOf, sum, toThousandths } from '../money.ts';
import type { RuleFacts, RuleOutcome } from '../rules/index.ts';
import { daysBetween } from '../time.ts';
import { countOf } from '../words.ts';
import type { ExportLine, SweepAction, SweepEntry } from './contracts.ts';
import { lawfulRemoval, leastDaysLeft } from './dates.ts';
import { isRemoval } from './removals.ts';

/** What an earlier sweep, or an earlier export of this one, did to a batch. */
export interface EarlierAction {
  sweep_date: string;
  expiry_date: string;
  shelf_zone: string | null;
  action: SweepAction;
  markdown_pct: number | null;
  regular_price_minor: number | null;
  price_minor: number | null;
  removed_qty: number;
}

export interface BatchRecord {
  /** Null for a SKU that is not in the catalogue. */
  catalogue_price_minor: number | null;
  barcode: string | null;
  /** Oldest first. */
  actions: EarlierAction[];
  /** It is not `certain` where only the pack can tell. With a pull list, the recall's count takes the goods off the stock. */
  recall?: { reference: string; certain: boolean; has_pull_list: boolean };
}

export interface Assessment {
  status: 'proposed' | 'no_action' | 'flagged' | 'applied';
  fields: Partial<SweepEntry>;
}

/** Goods are saleable on their date, which is day 0. */
export function unassessed(line: ExportLine, sweep_date: string): SweepEntry {
  const { expiry_date, qty_on_hand, avg_daily_sales_7d: sales } = line;
  const cover_days = qty_on_hand === null || !sales ? null : Number((qty_on_hand / sales).toPrecision(12));
  return {
    days_to_expiry: expiry_date === null ? null : daysBetween(sweep_date, expiry_date),
    cover_days: Number.isFinite(cover_days) ? cover_days : null,
    band: null,
    proposed_action: 'MONITOR',
    proposed_markdown_pct: 0,
    regular_price_minor: null,
    new_price_minor: null,
    value_minor: 0,
    cost_minor: 0,
    reason: '',
    oddity: null,
    out_of_stock: false,
    date_kind: 'use_by',
    // Last, because V8 is many times slower to add this many fields to a copy.
    ...line,
  };
}

/** Null for a line that the ladder has no say in. */
export function ladderFacts(entry: SweepEntry): RuleFacts<'markdown_ladder'> | null {
  const {
    days_to_expiry,
    cover_days,
    queued_cover_days = cover_days,
    date_kind = 'use_by',
    category,
    fault,
    repeats_line,
  } = entry;
  if (days_to_expiry === null || repeats_line !== null) return null;
  if (days_to_expiry >= 0 && (fault !== null || cover_days === null)) return null;
  return { days_to_expiry, cover_days, queued_cover_days, date_kind, category: category ?? '' };
}

/** A batch id may be used again for later goods, so the date is part of what a batch is. */
export const actionsOnBatch = ({ expiry_date }: ExportLine, { actions }: BatchRecord): EarlierAction[] =>
  actions.filter((action) => action.expiry_date === expiry_date);

const removedBy = (actions: Pick<EarlierAction, 'removed_qty'>[]): number =>
  sum(actions.map(({ removed_qty }) => toThousandths(removed_qty)));

/** A batch may be on several lines, and an export may still list one that was taken out. Its units leave the stock once. */
export function stillToRemove(line: ExportLine, earlier: Pick<EarlierAction, 'shelf_zone' | 'removed_qty'>[]): number {
  const { qty_on_hand, batch_qty, batch_id, shelf_zone } = line;
  const of_batch = toThousandths(batch_qty ?? qty_on_hand ?? 0) - removedBy(earlier);
  // Without a batch id, two lines on one shelf are different goods.
  const here = batch_id === null ? [] : earlier.filter((action) => action.shelf_zone === shelf_zone);
  return fromThousandths(Math.max(0, Math.min(toThousandths(qty_on_hand ?? 0) - removedBy(here), of_batch)));
}

/** The export shows a batch's marked-down price once the store has taken it over. That is never the regular price. */
function regularPrice(entry: SweepEntry, record: BatchRecord): number | null {
  const ours = actionsOnBatch(entry, record).findLast(({ price_minor }) => price_minor === entry.current_price_minor);
  return ours?.regular_price_minor ?? entry.current_price_minor;
}

function priceChanged(regular_minor: number, record: BatchRecord, { currency }: Policy): string | null {
  const { catalogue_price_minor: now } = record;
  if (now === null || now === regular_minor) return null;
  return `The price has changed since the export, from ${formatMoney(regular_minor, currency)} to ${formatMoney(now, currency)}.`;
}

/** The lowest price that the batch was given from this regular price, if it has been marked down. */
function markedDownTo(entry: ExportLine, regular_minor: number, record: BatchRecord): number | null {
  const markdowns = actionsOnBatch(entry, record).filter((action) => action.regular_price_minor === regular_minor);
  return markdowns.findLast(({ price_minor }) => price_minor !== null)?.price_minor ?? null;
}

export const isCountedByRecall = ({ recall }: BatchRecord): boolean => Boolean(recall?.certain && recall.has_pull_list);

const whyRecalled = ({ reference, certain }: NonNullable<BatchRecord['recall']>): string =>
  certain ? `It is recalled (${reference}).` : `It may be recalled (${reference}). Check the pack.`;

const days = (count: number): string => countOf(count, 'day');

function outlook({ days_to_expiry: left, cover_days, queued_cover_days }: SweepEntry): string {
  const expires = left === 0 ? 'Expires today' : `Expires in ${days(left ?? 0)}`;
  const about = (cover: number) => days(Math.round(cover * 10) / 10);
  const queued =
    (queued_cover_days ?? 0) > (cover_days ?? 0) ? `, or ${about(queued_cover_days ?? 0)} with the other lots` : '';
  return `${expires}, with stock for ${about(cover_days ?? 0)}${queued}.`;
}

interface Circumstances {
  sweep_date: string;
  /** The day before `sweep_date`, for a sweep that is run ahead. */
  today?: string;
  policy: Policy;
  record: BatchRecord;
  /** Null where `ladderFacts` is. */
  ladder: RuleOutcome<'markdown_ladder'> | null;
}

/** The guardrails come first, and the ladder decides only what they leave open. */
export function assess(entry: SweepEntry, circumstances: Circumstances): Assessment {
  const { sweep_date, today = sweep_date, policy, record, ladder } = circumstances;
  const regular_price_minor = regularPrice(entry, record);
  const value_minor = extendedPrice(regular_price_minor ?? 0, entry.qty_on_hand ?? 0);
  const step = ladder?.ok ? ladder.result : null;
  const say = (status: Assessment['status'], reason: string, fields: Partial<SweepEntry> = {}): Assessment => ({
    status,
    fields: { band: step?.band ?? null, regular_price_minor, value_minor, reason, ...fields },
  });
  if (entry.repeats_line !== null) return say('flagged', `Line ${entry.line} repeats line ${entry.repeats_line}.`);

  const { recall } = record;
  const past_date = entry.days_to_expiry !== null && entry.days_to_expiry < 0;
  // The floor was sent to one shelf for goods of one date, so a pull says nothing of the batch's other lines.
  const tonight = record.actions.findLast(
    (earlier) =>
      earlier.sweep_date === sweep_date &&
      (isRemoval(earlier.action)
        ? earlier.expiry_date === entry.expiry_date && earlier.shelf_zone === entry.shelf_zone
        : !past_date && !recall?.certain),
  );
  if (tonight) {
    return say('applied', 'Applied from an earlier export of this sweep.', {
      proposed_action: tonight.action,
      proposed_markdown_pct: tonight.markdown_pct ?? 0,
      regular_price_minor: tonight.regular_price_minor,
      new_price_minor: tonight.price_minor,
    });
  }

  const earlier = actionsOnBatch(entry, record);
  const pulled = earlier.findLast(({ action }) => isRemoval(action));
  function takeOut(reason: string, fields: Partial<SweepEntry>): Assessment {
    const cost_minor = isCountedByRecall(record)
      ? 0
      : extendedPrice(regular_price_minor ?? 0, stillToRemove(entry, earlier));
    const again = pulled
      ? ` The sweep of ${pulled.sweep_date} pulled this batch, and no unit is written off twice.`
      : '';
    return say('proposed', reason + again, { ...fields, value_minor: cost_minor, cost_minor });
  }

  if (recall?.certain && entry.expiry_date !== null && entry.qty_on_hand !== 0) {
    const count = recall.has_pull_list ? ' Count it on that recall, which takes it off the stock.' : '';
    return takeOut(whyRecalled(recall) + count, { band: 'RECALLED', proposed_action: 'PULL_FROM_SALE' });
  }

  if (past_date) {
    const removal = step && isRemoval(step.action) ? step : ({ band: 'EXPIRED', action: 'PULL_FROM_SALE' } as const);
    const fault = entry.fault ? ` Check it on the shelf: ${entry.fault}.` : '';
    const overdue = daysBetween(entry.expiry_date ?? '', today);
    const why = overdue > 0 ? `Past its date by ${days(overdue)}.` : 'In date until midnight, and pulled then.';
    return takeOut(why + fault, {
      band: removal.band,
      proposed_action: recall ? 'PULL_FROM_SALE' : lawfulRemoval(removal.action, entry.date_kind ?? 'use_by', true),
    });
  }

  if (entry.fault !== null) return say('flagged', `Line ${entry.line}: ${entry.fault}.`);
  if (recall && entry.qty_on_hand !== 0) return say('flagged', whyRecalled(recall));
  const { least_shelf_life } = policy.sweep;
  const least = least_shelf_life && entry.qty_on_hand !== 0 ? leastDaysLeft(entry, least_shelf_life) : 0;
  const left = entry.days_to_expiry ?? 0;
  if (least === null && left < (least_shelf_life?.days ?? Infinity))
    return say(
      'flagged',
      'It has no made_on date, so nobody can say whether enough of its shelf life is left to sell it.',
    );
  if (least !== null && left < least)
    return takeOut(`It has ${days(left)} left, and may be sold only with ${least}.`, {
      band: 'SHORT_LIFE',
      proposed_action: 'DONATE_OR_WRITE_OFF',
    });
  if (!ladder || regular_price_minor === null) return say('flagged', 'It has had no sales in the last seven days.');
  if (!ladder.ok) return say('flagged', `The markdown ladder failed: ${ladder.cause}.`);
  if (entry.qty_on_hand === 0) return say('no_action', 'None is on hand.');

  const { action, markdown_pct } = ladder.result;
  if (action === 'MONITOR') return say('no_action', outlook(entry));
  if (isRemoval(action)) return takeOut(outlook(entry), { proposed_action: action });
  if (pulled)
    return say('flagged', `The sweep of ${pulled.sweep_date} pulled this batch, and the export still lists it.`);

  const changed = priceChanged(regular_price_minor, record, policy);
  if (changed) return say('flagged', changed);
  const pct = Math.min(markdown_pct, policy.sweep.max_markdown_pct);
  const new_price_minor = Math.max(1, shareOf(regular_price_minor, toThousandths(100 - pct), toThousandths(100)));
  const in_force = markedDownTo(entry, regular_price_minor, record);
  if (new_price_minor >= (in_force ?? regular_price_minor)) {
    const already = in_force === null ? '' : ` Already marked down to ${formatMoney(in_force, policy.currency)}.`;
    return say('no_action', outlook(entry) + already);
  }
  return say('proposed', outlook(entry) + (pct < markdown_pct ? ` Policy holds the markdown to ${pct}%.` : ''), {
    proposed_action: action,
    proposed_markdown_pct: pct,
    new_price_minor,
    cost_minor: value_minor - extendedPrice(new_price_minor, entry.qty_on_hand ?? 0),
  });
}

/** A sweep of an earlier version may be dated any day ahead, and then judges goods by a date that is far off. */
export function whyTooEarly({ expiry_date, days_to_expiry }: SweepEntry, today: string): string | null {
  if (expiry_date === null || days_to_expiry === null || expiry_date < today) return null;
  const ahead = daysBetween(today, expiry_date) - days_to_expiry;
  return ahead > 1 ? `This sweep is dated ${days(ahead)} ahead, and the goods are still in date.` : null;
}

/** The goods were proposed as past their date, by a sweep for tomorrow, and may be sold until midnight. */
export const isSaleableToday = ({ expiry_date, days_to_expiry }: SweepEntry, today: string): boolean =>
  expiry_date === today && (days_to_expiry ?? 0) < 0;

/** Hours may pass between a plan and its approval. Null if an approved markdown still holds on `today`. */
export function whyNotMarkDown(entry: SweepEntry, record: BatchRecord, policy: Policy, today: string): string | null {
  const { regular_price_minor: regular, new_price_minor: price, expiry_date } = entry;
  if (regular === null || price === null || expiry_date === null) return 'It has no price to apply.';
  if (record.recall) return whyRecalled(record.recall);
  if (expiry_date < today) return 'It passed its date before the markdown was approved. Pull it from sale.';
  if (actionsOnBatch(entry, record).some(({ action }) => isRemoval(action))) return 'Another sweep has pulled it.';
  if (price >= (markedDownTo(entry, regular, record) ?? regular)) return 'Another sweep has marked it down as far.';
  return whyTooEarly(entry, today) ?? priceChanged(regular, record, policy);
}
