import type { ProductInput } from '../contracts/retail.ts';
import { daysBetween } from '../time.ts';
import { splitWords } from '../words.ts';
import type { ExportLine, SweepAction } from './contracts.ts';

export type DateKind = NonNullable<ProductInput['date_kind']>;

const KINDS: Record<string, DateKind> = {
  useby: 'use_by',
  ub: 'use_by',
  expiry: 'use_by',
  tgt: 'use_by',
  bestbefore: 'best_before',
  bestbeforeend: 'best_before',
  bb: 'best_before',
  bbe: 'best_before',
  tht: 'best_before',
};

/** As people write it: "Use by", "best-before", "THT". */
export const readDateKind = (typed: string): DateKind | undefined =>
  new Map(Object.entries(KINDS)).get(splitWords(typed).join(''));

/** Food that is past its use-by date may not be given away. */
export const lawfulRemoval = (action: SweepAction, date_kind: DateKind, is_past_date: boolean): SweepAction =>
  action === 'DONATE_OR_WRITE_OFF' && is_past_date && date_kind === 'use_by' ? 'PULL_FROM_SALE' : action;

/** The days that must be left at sale: the smaller of what the policy names. Null if that needs a `made_on` that is missing. */
export function leastDaysLeft(
  { made_on, expiry_date }: ExportLine,
  { pct, days = Infinity }: { pct?: number; days?: number },
): number | null {
  if (pct === undefined) return Number.isFinite(days) ? days : 0;
  return made_on && expiry_date ? Math.min(days, Math.ceil((daysBetween(made_on, expiry_date) * pct) / 100)) : null;
}
