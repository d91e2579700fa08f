import type { RemedyKind, RemedyStatus } from '../../../policy/contracts/cases.ts';
import type { Claim } from '../../../policy/ledger/claims.ts';
import type { Row } from '../../db/rows.ts';

declare module '../../db/rows.ts' {
  interface Holds {
    remedies: { kind: RemedyKind; status: RemedyStatus; claim: Claim };
  }
}

export type RemedyRow = Row<'remedies'>;
