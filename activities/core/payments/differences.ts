import type { DifferenceView } from '../../../policy/contracts/reconciliation.ts';
import { EXPLANATIONS } from '../../../policy/ledger/differences.ts';
import type { Db } from '../../db/database.ts';
import { derivedId } from '../../files/hashes.ts';
import { appendAudit } from '../tenants/audit.ts';

export interface DifferenceRow extends Omit<
  DifferenceView,
  'explanation' | 'resolutions' | 'found_at' | 'resolved_at'
> {
  position: number;
  tenant_id: string;
  attempt_id: string | null;
  found_at: Date;
  resolved_at: Date | null;
}

export type NewDifference = Pick<DifferenceRow, 'tenant_id' | 'provider' | 'kind' | 'currency'> &
  Partial<DifferenceRow>;

/** Once for each kind and `subject`, so that one that a person has resolved does not come back the next day. */
export async function recordDifference(db: Db, subject: string, difference: NewDifference): Promise<void> {
  const { tenant_id, provider, kind, case_id } = difference;
  const id = derivedId(tenant_id, provider, kind, subject);
  const stored = await db<DifferenceRow>('payment_differences')
    .insert({ ...difference, id })
    .onConflict('id')
    .ignore()
    .returning('id');
  if (stored.length === 0) return;
  const entry = {
    action: 'difference.found',
    summary: EXPLANATIONS[kind],
    result: { difference_id: id, provider, kind },
  };
  await appendAudit(db, { tenant_id, ...(case_id && { case_id }) }, entry);
}
