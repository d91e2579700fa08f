import { z } from 'zod';
import { referenceOf } from '../../../../policy/case-protocol.ts';
import type { DecisionInput } from '../../../../policy/contracts/approvals.ts';
import type { Order } from '../../../../policy/contracts/retail.ts';
import { lowered } from '../../../../policy/ledger/claims.ts';
import { everyItem } from '../../../../policy/messages/goods.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { formatMoney } from '../../../../policy/money.ts';
import type { ReturnTerms } from '../../../../policy/returns/contracts.ts';
import { claimsDefect } from '../../../../policy/returns/defects.ts';
import { isMixed, itemsOf, leadResolution, methodOf } from '../../../../policy/returns/items.ts';
import { isDefectOnTrust, NO_TERMS } from '../../../../policy/returns/terms.ts';
import { withdrawalNoticed } from '../../../../policy/returns/withdrawal.ts';
import { RULE_WORDS } from '../../../../policy/rules/describe.ts';
import { localDate } from '../../../../policy/time.ts';
import { type ApprovalRow, getApproval } from '../../../core/cases/approval-rows.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { getRemedy, remediesOfCase, reserveRemedy, updateRemedy } from '../../../core/ledger/remedies.ts';
import { contactOf } from '../../../core/outbox/contact.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { fetchSales, queriesFor } from '../../../core/shop/sales.ts';
import { saveOrder } from '../../../core/shop/save-order.ts';
import { connected } from '../../../core/shop/systems.ts';
import { step, whileUnderway } from '../../../core/steps/step.ts';
import { settleTerms } from '../record/facts.ts';
import { cluesToSearchBy, findSale, priceReturn } from '../record/find-sale.ts';
import { namedItems } from '../record/named-items.ts';
import { saleAtTodaysPrices } from '../record/no-sale.ts';
import { reasonsOnCandidates } from '../record/quote.ts';
import { noteTried, requestOf, stateOf, updateState } from '../record/state.ts';
import { announcedAt, wishOf } from '../record/wish.ts';
import { escalate } from './escalate.ts';
import { issueReplacementProof } from './proof.ts';

const reservedGoods = z.object({
  found: z.literal('sale'),
  remedy_id: z.string(),
  defect_claimed: z.boolean(),
  has_photos: z.boolean(),
  /** The goods are still with the customer. */
  announced: z.boolean().optional(),
  withdrawal: z.boolean().optional(),
  /** Its items have different resolutions. */
  mixed: z.boolean().optional(),
  /** Something of the return is left if its defect is dismissed. */
  outlives_defect: z.boolean().optional(),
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
          const asked = { wish: request, zone: scope.time_zone, announced_at: announcedAt(scope) };
          const asker = { id: scope.case.opened_by, is_agent: scope.case.opened_by_agent };
          const ahead =
            candidates.length === 1 ? await reasonsOnCandidates(scope.trx, scope.tenant, candidates, asked, asker) : [];
          const approval_id = await escalate(
            scope,
            { subject: 'sale', reasons: [reason, ...ahead], brief: { candidates } },
            news,
          );
          return { found: 'nothing certain', approval_id };
        },
      ),

    /** Takes the sale that the supervisor named. */
    acceptSale: (case_id: string, approval_id: string): Promise<Purchase> =>
      step(db, case_id, 'accept sale', purchase, async (scope) => {
        const approval = await getApproval(scope.trx, approval_id);
        const { decision } = approval;
        if (!decision?.order_id) return creditWithoutSale(scope, approval);
        noteTried(scope, 'A supervisor named the sale');
        return reserveGoods(scope, decision.order_id, { ...decision, needs_proof: true });
      }),
  };
}

/** The supervisor's approval is all the authority that this has. */
async function creditWithoutSale(
  scope: CaseScope,
  { id: approval_id, approved_amount_minor, ended_at }: ApprovalRow,
): Promise<Purchase> {
  const order_id = `no-sale-${referenceOf(scope.case.id)}`;
  await saveOrder(scope.trx, scope.tenant, order_id, await saleAtTodaysPrices(scope));
  noteTried(scope, "No sale was found, and a supervisor gave store credit at today's price");
  updateState(scope, { agreed: true, terms: NO_TERMS });
  const found = await reserveGoods(scope, order_id, {
    needs_proof: false,
    resolution: 'store_credit',
    amount_minor: approved_amount_minor,
  });
  if (found.found === 'sale')
    await updateRemedy(scope.trx, await getRemedy(scope.trx, found.remedy_id), {
      approval_id,
      authorised_at: ended_at,
    });
  updateState(scope, { proof_verified: false, cap_authorization: 'supervisor' });
  return { ...found, ...(found.found === 'sale' && { mixed: false }) };
}

async function reserveGoods(
  scope: CaseScope,
  order_id: string,
  chosen: { needs_proof: boolean } & Pick<DecisionInput, 'amount_minor' | 'resolution'>,
): Promise<Purchase> {
  const { trx, tenant } = scope;
  const { door, agreed, terms: agreed_terms, photo_file_ids } = stateOf(scope);
  const wish = wishOf(scope, chosen.resolution);
  const items = itemsOf(wish);
  const kind = agreed && chosen.resolution ? chosen.resolution : leadResolution(items);
  const ledger = await lockLedger(trx, tenant.id, order_id);
  const { order } = ledger;
  scope.case.order_id = order_id;
  const customer_id = wish.gift ? null : (order.customer_id ?? scope.case.customer_id);
  // The sale may be someone else's, and it is still whoever asked who must hear the outcome.
  if (scope.case.customer_id !== null && scope.case.customer_id !== customer_id)
    scope.case.contact = await contactOf(scope);
  scope.case.customer_id = customer_id;
  updateState(scope, { proof_verified: true, resolution_type: kind });

  // A conversation reserves the goods while it waits for the yes, and hands them on.
  const [handed] = door === 'chat' ? await remediesOfCase(trx, scope.case.id) : [];
  const priced = handed ?? (await priceReturn(trx, tenant, ledger, wish));
  if ('problem' in priced) {
    noteTried(scope, `Could not reserve the goods: ${priced.problem.cause}`);
    return { found: 'taken' };
  }
  const returning = { order, claim: priced.claim, wish, announced_at: announcedAt(scope), zone: scope.time_zone };
  const { claim: full, terms, withdrawal, awaits_goods } = await settleTerms(trx, tenant, returning, agreed_terms);
  const claim = lowered(full, Math.min(chosen.amount_minor ?? Infinity, full.amount_minor));
  const remedy = handed
    ? await updateRemedy(trx, handed, { owed: handed.owed || withdrawal })
    : await reserveRemedy(scope, ledger, { kind, claim, owed: withdrawal });
  const on_trust = isDefectOnTrust(wish, tenant.policy);
  const defect = items.some(claimsDefect);
  updateState(scope, {
    terms,
    // What the customer was promised in a conversation stands.
    ...(door !== 'chat' && { awaits_goods: awaits_goods || door === 'late_parcel' }),
    ...(defect && (on_trust || agreed) && { defect_confirmed_by: 'customer', photos_needed: 0 }),
  });
  await noteTerms(scope, terms);
  if (withdrawal) await acknowledgeWithdrawal(scope, order);
  if (chosen.needs_proof && !wish.gift)
    updateState(scope, { replacement_proof_ref: await issueReplacementProof(scope, order, claim) });
  return {
    found: 'sale',
    remedy_id: remedy.id,
    defect_claimed: defect && !on_trust && !agreed,
    has_photos: photo_file_ids.length > 0 && !on_trust && !agreed,
    ...(methodOf(wish) !== 'in_hand' && { announced: true }),
    ...(withdrawal && { withdrawal }),
    ...(isMixed(items) && { mixed: true }),
    ...(defect && (withdrawal || !items.every(claimsDefect)) && { outlives_defect: true }),
  };
}

async function noteTerms(scope: CaseScope, { fee_minor, bonus_minor, keep_item, review }: ReturnTerms): Promise<void> {
  const terms = { fee_minor, bonus_minor, keep_item, review };
  if (!Object.values(terms).some(Boolean)) return;
  const { title, answer } = RULE_WORDS.return_terms;
  const summary = `${title} ${answer(terms, (minor) => formatMoney(minor, scope.tenant.policy.currency))}`;
  await audit(scope, { action: 'rule.return_terms', actor: 'policy', summary, result: terms });
}

/** The law asks for its content and time, in a form that the customer can keep. */
async function acknowledgeWithdrawal(scope: CaseScope, order: Order): Promise<void> {
  const withdrawal = withdrawalNoticed(scope.tenant.policy, announcedAt(scope));
  updateState(scope, { withdrawal });
  await audit(scope, {
    action: 'return.withdrawal',
    actor: 'policy',
    summary: 'This is a withdrawal',
    result: withdrawal,
  });
  if (stateOf(scope).door === 'late_parcel') return;
  const goods = everyItem(await namedItems(scope));
  const date = { date: localDate(new Date(withdrawal.refund_due_at), scope.time_zone) };
  const news = phrase('withdrawal_received', { at: { at: withdrawal.noticed_at }, order: order.id, goods, date });
  const name = requestOf(scope).contact?.name;
  await tellCustomer(
    scope,
    { ...news, more: name ? [phrase('withdrawal_by', { name })] : [] },
    { topic: 'withdrawal', channel: 'email' },
  );
  if (order.status === 'placed' && stateOf(scope).method !== 'in_hand')
    await assignTask(scope, phrase('withdrawn_before_delivery', { goods, order: order.id }), {
      role: 'floor',
      location_id: order.location_id,
    });
}
