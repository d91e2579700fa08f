import type { Address } from '../contracts/common.ts';
import type { Policy } from '../contracts/policy.ts';
import type { Order } from '../contracts/retail.ts';
import type { NoteLine } from './crediting.ts';

/** What is stored of a note. The seller is in the policy version that it names. */
export interface NoteContent {
  sale: { number: string; date: string; channel: Order['channel']; region: string | null };
  /** Null unless we know that it is the buyer who gets the note. */
  buyer: { name: string | null; address: Address | null } | null;
  lines: NoteLine[];
}

export interface CreditNote extends NoteContent {
  number: string;
  order_id: string;
  issued_at: Date;
  policy: Policy;
}

export const countryOf = ({ books, locale }: Policy): string => books.seller?.address.country ?? locale.slice(-2);

/** Notes count up within a `year`, and their numbers begin with `prefix`: CN2027-, or CN2627- for a year from April. */
export function seriesOn(date: string, policy: Policy): { year: number; prefix: string } {
  const { year_starts_in = countryOf(policy) === 'IN' ? 4 : 1, number_prefix } = policy.books;
  const year = Number(date.slice(0, 4)) - (Number(date.slice(5, 7)) < year_starts_in ? 1 : 0);
  const label = year_starts_in === 1 ? year : `${year}`.slice(2) + `${year + 1}`.slice(2);
  return { year, prefix: `${number_prefix}${label}-` };
}
