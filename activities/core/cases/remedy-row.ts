import type { RemedyKind, RemedyStatus } from '../../../policy/contracts/cases.ts';
import type { Claim } from '../../../policy/ledger/claims.ts';

export interface RemedyRow {
  id: string;
  position: number;
  tenant_id: string;
  order_id: string;
  case_id: string;
  kind: RemedyKind;
  status: RemedyStatus;
  claim: Claim;
  amount_minor: number;
  currency: string;
  /** Owed money is never released by a rejection or by silence. */
  owed: boolean;
  /** Its authority: the audit entry of policy's decision, or a person's approval. */
  decision_position: number | null;
  approval_id: string | null;
  authorised_at: Date | null;
  created_at: Date;
}
