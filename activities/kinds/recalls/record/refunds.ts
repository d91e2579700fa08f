import type { Ledger } from '../../../../policy/ledger/accounts.ts';
import { plannedTenders } from '../../../../policy/ledger/tenders.ts';
import { claimRecalled, isReservedElsewhere, reservedOn } from '../../../../policy/recalls/affected.ts';
import type { RecallEntry } from '../../../../policy/recalls/contracts.ts';
import { changeEntries, type ChangeOf } from '../../../core/batches/entries.ts';
import type { KindModule } from '../../../core/cases/kind.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { unexplainedRefunds } from '../../../core/ledger/doubts.ts';
import { releaseRemedy, reserveRemedy } from '../../../core/ledger/remedies.ts';
import { entryIdOf } from './state.ts';

type Change = ChangeOf<RecallEntry>;

/** Reserves what the ledger has left for the sale's recalled goods. The page holds the order's lock. */
export async function reserveRefund(
  scope: CaseScope,
  ledger: Ledger,
  { line_ids }: RecallEntry,
  { reachable }: { reachable: boolean },
): Promise<Change> {
  // That case may yet end without paying. A sale has one refund, so all of it waits.
  if (isReservedElsewhere(ledger, line_ids, scope.tenant.policy))
    return { status: 'elsewhere', fields: { reserved: reservedOn(ledger) } };
  const claim = claimRecalled(ledger, line_ids, scope.tenant.policy);
  if (!claim) return { status: 'made_good', fields: { remedy_id: null, amount_minor: 0 } };
  // Cash or a credit code cannot get to someone with no address. It stays free, for when they come to a till.
  const needs_buyer = plannedTenders('refund', claim).some(({ method }) => NEEDS_ITS_BUYER.includes(method));
  if (needs_buyer && !reachable) return { status: 'in_store' };
  const remedy = await reserveRemedy(scope, ledger, { kind: 'refund', claim });
  const in_doubt = (await unexplainedRefunds(scope.trx, remedy)) > 0;
  return { status: 'queued', fields: { remedy_id: remedy.id, amount_minor: remedy.amount_minor, in_doubt } };
}

const NEEDS_ITS_BUYER: string[] = ['cash', 'cash_on_delivery', 'gift_card', 'store_credit', 'other'];

/** A buyer at a till need not wait for the bulk approval: a refund that has none yet gives way to their return. */
export const unapprovedRefunds: NonNullable<KindModule['unconfirmed']> = {
  remedies: async (db, tenant_id, order_id) =>
    db('remedies')
      .where({ tenant_id, order_id, status: 'reserved', authorised_at: null })
      .whereRaw("exists (select from cases where cases.id = remedies.case_id and kind = 'recall')"),
  async giveWay(scope, remedy) {
    await releaseRemedy(scope, remedy);
    await changeEntries(scope, [
      {
        entry_id: entryIdOf(remedy.order_id),
        status: 'elsewhere',
        fields: { remedy_id: null, amount_minor: 0, reserved: null },
      },
    ]);
  },
};
