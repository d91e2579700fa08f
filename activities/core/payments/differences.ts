import type { DifferenceView } from '../../../policy/contracts/reconciliation.ts';
import { EXPLANATIONS } from '../../../policy/ledger/differences.ts';
import type { Db } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import { derivedId } from '../../files/hashes.ts';
import { appendAudit } from '../tenants/audit.ts';

declare module '../../db/rows.ts' {
  interface Holds {
    payment_differences: Omit<DifferenceView, 'explanation' | 'resolutions' | 'found_at' | 'resolved_at'>;
  }
}

export type DifferenceRow = Row<'payment_differences'>;

export type NewDifference = Pick<DifferenceRow, 'tenant_id' | 'provider' | 'kind' | 'currency'> &
  Partial<DifferenceRow>;

/** Once for each kind and `subject`, so that one that a person has resolved does not come back the next day. */
export async function recordDifference(db: Db, subject: string, difference: NewDifference): Promise<void> {
  const { tenant_id, provider, kind, case_id } = difference;
  const id = derivedId(tenant_id, provider, kind, subject);
  const stored = await db('payment_differences')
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
