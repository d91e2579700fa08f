import type { Reason, ReasonCode } from '../approvals/reasons.ts';

/** A sale that still has the goods to give back, and which of the caller's clues it fits. */
export interface SaleMatch {
  order_id: string;
  cancelled: boolean;
  fits_receipt: boolean;
  fits_person: boolean;
  fits_card: boolean;
}

export interface SearchFacts {
  gave_person: boolean;
  gave_card: boolean;
  /** There are older sales that the search did not look at. */
  cut_short?: boolean;
  matches: SaleMatch[];
}

export type SaleVerdict = { order_id: string } | { candidate_ids: string[]; reason: Reason };

/** A sale is proof only if it alone fits every clue, and one of those clues is a receipt or a person. */
export function matchSale({ gave_person, gave_card, cut_short, matches }: SearchFacts): SaleVerdict {
  const live = matches.filter((match) => !match.cancelled);
  const plausible = live.length > 0 ? live : matches;
  const exact = plausible.filter(
    (match) => match.fits_receipt || ((match.fits_person || !gave_person) && (match.fits_card || !gave_card)),
  );
  const toPerson = (candidates: SaleMatch[], code: ReasonCode, policy_line: string) => ({
    candidate_ids: candidates.map((match) => match.order_id),
    reason: { code, policy_line },
  });

  const [only] = exact;
  if (plausible.length === 0) return toPerson([], 'no_match', 'No sale with these goods left to return was found.');
  if (!only) return toPerson(plausible, 'partial_match', 'No sale fits everything that the customer said.');
  if (exact.length > 1 || cut_short) return toPerson(exact, 'multiple_matches', 'Several sales hold these goods.');
  if (only.fits_receipt || only.fits_person) return { order_id: only.order_id };
  return gave_card
    ? toPerson(exact, 'card_only_match', 'Card digits alone are no proof of purchase.')
    : toPerson(exact, 'partial_match', 'Neither a receipt nor a customer on file proves this sale.');
}
