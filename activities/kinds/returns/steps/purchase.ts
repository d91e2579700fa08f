import { z } from 'zod';
import type { DecisionInput } from '../../../../policy/contracts/approvals.ts';
import { lowered } from '../../../../policy/ledger/claims.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { claimsDefect } from '../../../../policy/returns/defects.ts';
import { getApproval } from '../../../core/cases/approval-rows.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { reserveRemedy } from '../../../core/ledger/remedies.ts';
import { contactOf } from '../../../core/outbox/queue.ts';
import { fetchSales, queriesFor } from '../../../core/shop/sales.ts';
import { connected } from '../../../core/shop/systems.ts';
import { step, whileUnderway } from '../../../core/steps/step.ts';
import { cluesToSearchBy, findSale, priceReturn } from '../record/find-sale.ts';
import { noteTried, requestOf, stateOf, updateState } from '../record/state.ts';
import { escalate } from './escalate.ts';
import { issueReplacementProof } from './proof.ts';

const reservedGoods = z.object({
  found: z.literal('sale'),
  remedy_id: z.string(),
  defect_claimed: z.boolean(),
  has_photos: z.boolean(),
});
export type ReservedGoods = z.infer<typeof reservedGoods>;

/** `taken`: another case reserved these units after this request was accepted. */
const purchase = reservedGoods.or(z.object({ found: z.literal('taken') }));
export type Purchase = z.infer<typeof purchase>;

const search = z.union([
  purchase,
  z.object({ found: z.literal('a system to search') }),
  z.object({ found: z.literal('a receipt to read') }),
  z.object({ found: z.literal('nothing certain'), approval_id: z.string() }),
]);

export interface PurchaseFinding {
  receipt_read: boolean;
  /** How far a connected sales system has been searched. */
  searched?: 'wholly' | 'partly';
}

export function purchaseActivities({ db }: Dependencies) {
  return {
    /** Stores what the connected sales system has for the return's clues. Returns whether that was surely all. */
    async searchSalesSystem(case_id: string): Promise<boolean> {
      const scope = await whileUnderway(db, case_id, async (own) => own);
      const { tenant, time_zone } = scope;
      const request = requestOf(scope);
      const reading = stateOf(scope).receipt_reading;
      const references = [request.order_id, request.receipt_number, reading?.order_id, reading?.receipt_number];
      const skus = request.items.map(({ sku }) => sku);
      return fetchSales(db, tenant, [
        ...references.flatMap((reference) => (reference ? [{ reference }] : [])),
        ...queriesFor(tenant, cluesToSearchBy(request, reading), time_zone, skus),
      ]);
    },

    /** Finds the sale and reserves the goods on it, or asks a supervisor which sale it was. */
    verifyPurchase: (case_id: string, { receipt_read, searched }: PurchaseFinding) =>
      step(
        db,
        case_id,
        searched ? 'verify search' : receipt_read ? 'verify receipt' : 'verify purchase',
        search,
        async (scope): Promise<z.infer<typeof search>> => {
          const request = requestOf(scope);
          const unnamed = scope.case.order_id === null;
          if (unnamed && !receipt_read && request.receipt_file_ids.length > 0) return { found: 'a receipt to read' };
          if (unnamed && !searched && connected(scope, 'sales')) return { found: 'a system to search' };

          const known = { reading: stateOf(scope).receipt_reading, incomplete: searched === 'partly' };
          const sale = await findSale(scope.trx, scope.tenant, request, scope.time_zone, known);
          noteTried(scope, ...sale.tried);
          if (sale.search) {
            const result = 'order' in sale ? { order_id: sale.order.id } : { reason: sale.reason.code };
            await audit(scope, {
              action: 'return.searched',
              actor: 'policy',
              summary: sale.tried.join('. '),
              facts: sale.search,
              result,
            });
          }
          if ('order' in sale) return reserveGoods(scope, sale.order.id, { needs_proof: !sale.by_receipt });

          const { reason, candidates } = sale;
          const news = phrase('return_searching', {});
          const approval_id = await escalate(
            scope,
            { subject: 'sale', reasons: [reason], brief: { candidates } },
            news,
          );
          return { found: 'nothing certain', approval_id };
        },
      ),

    /** Takes the sale that the supervisor named. */
    acceptSale: (case_id: string, approval_id: string): Promise<Purchase> =>
      step(db, case_id, 'accept sale', purchase, async (scope) => {
        const { decision } = await getApproval(scope.trx, approval_id);
        if (!decision?.order_id) throw new Error(`Approval ${approval_id} names no sale`);
        noteTried(scope, 'A supervisor named the sale');
        return reserveGoods(scope, decision.order_id, { ...decision, needs_proof: true });
      }),
  };
}

async function reserveGoods(
  scope: CaseScope,
  order_id: string,
  terms: { needs_proof: boolean } & Pick<DecisionInput, 'amount_minor' | 'resolution'>,
): Promise<Purchase> {
  const request = requestOf(scope);
  const resolution = terms.resolution ?? request.resolution;
  const ledger = await lockLedger(scope.trx, scope.tenant.id, order_id);
  scope.case.order_id = order_id;
  const customer_id = ledger.order.customer_id ?? scope.case.customer_id;
  // The sale may be someone else's, and it is still whoever asked who must hear the outcome.
  if (scope.case.customer_id !== null && scope.case.customer_id !== customer_id)
    scope.case.contact = await contactOf(scope);
  scope.case.customer_id = customer_id;
  updateState(scope, { proof_verified: true, resolution_type: resolution });

  const priced = await priceReturn(scope.trx, scope.tenant, ledger, { ...request, resolution });
  if ('problem' in priced) {
    noteTried(scope, `Could not reserve the goods: ${priced.problem.cause}`);
    return { found: 'taken' };
  }
  const claim = lowered(priced.claim, Math.min(terms.amount_minor ?? Infinity, priced.claim.amount_minor));
  const remedy = await reserveRemedy(scope, ledger, { kind: resolution, claim });
  if (terms.needs_proof)
    updateState(scope, { replacement_proof_ref: await issueReplacementProof(scope, ledger.order, claim) });
  const has_photos = stateOf(scope).photo_file_ids.length > 0;
  return { found: 'sale', remedy_id: remedy.id, defect_claimed: claimsDefect(request), has_photos };
}
