import { referenceOf } from '../case-protocol.ts';
import type { RemedyKind } from '../contracts/cases.ts';
import { formatMoney } from '../money.ts';

/** Money that a person rejected, or lowered to nothing. */
export interface Refused {
  case_id: string;
  kind: RemedyKind;
  amount_minor: number;
  decided_by: string;
}

export const describeRefusal = ({ case_id, kind, amount_minor, decided_by }: Refused, currency: string): string =>
  `${formatMoney(amount_minor, currency)} ${kind.replace('_', ' ')} for this was rejected by ${decided_by} in case ${referenceOf(case_id)}.`;
