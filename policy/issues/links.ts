import type { IssueResolution, IssueStatus, IssueType } from './contracts.ts';
import { wordsOf } from '../conversations/language/words.ts';

export interface Complaint {
  type: IssueType;
  affected_skus: string[];
  /** How many units of each it is about. */
  affected_qty: Record<string, number>;
  customer_text: string;
  photo_file_ids: string[];
}

/** An earlier issue on the same order. */
export interface Earlier extends Complaint {
  id: string;
  status: IssueStatus;
  resolution: IssueResolution | null;
}

export interface Link {
  first: Earlier;
  /** How many units of its goods an earlier issue already asks for. */
  asked_qty: Map<string, number>;
  /** An earlier issue was about the same thing, and does not settle it. */
  heard_before: boolean;
  /** It adds nothing, so the first one's answer is its answer too. */
  repeats: boolean;
}

type Text = Pick<Complaint, 'customer_text'>;

export const sameWords = (a: Text, b: Text): boolean =>
  wordsOf(a.customer_text).join() === wordsOf(b.customer_text).join();

const qtyIn = ({ affected_skus, affected_qty }: Complaint, sku: string): number =>
  affected_skus.includes(sku) ? (affected_qty[sku] ?? 0) : 0;

function sameMatter(earlier: Complaint, later: Complaint): boolean {
  if (later.affected_skus.length > 0) return later.affected_skus.some((sku) => earlier.affected_skus.includes(sku));
  return later.type === earlier.type && (later.type === 'LATE' || sameWords(earlier, later));
}

/** Someone who was turned down, whose replacement has failed too, or who now brings a photo, is heard again. */
function covers(earlier: Earlier, later: Complaint): boolean {
  if (earlier.type !== later.type || earlier.status === 'declined') return false;
  if (earlier.resolution === 'REPLACE' && earlier.status === 'resolved') return sameWords(earlier, later);
  const new_photo = later.photo_file_ids.some((id) => !earlier.photo_file_ids.includes(id));
  return !(earlier.resolution === 'DECLINE_WITH_EXPLANATION' && new_photo);
}

export function linkOf(complaint: Complaint, earlier: Earlier[]): Link | null {
  const related = earlier.filter((each) => sameMatter(each, complaint));
  const [first] = related;
  if (!first) return null;
  const covering = related.filter((each) => covers(each, complaint));
  const asked_qty = new Map(
    complaint.affected_skus.map((sku) => [sku, Math.max(0, ...covering.map((each) => qtyIn(each, sku)))]),
  );
  const asked = [...asked_qty].filter(([, qty]) => qty > 0);
  const wants_more = asked.some(([sku, qty]) => qtyIn(complaint, sku) > qty);
  const repeats = covering.length > 0 && asked.length === asked_qty.size && !wants_more;
  return { first, asked_qty, heard_before: asked.length === 0 || wants_more, repeats };
}
