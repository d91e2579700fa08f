import { z } from 'zod';
import type { Reason } from '../../../../policy/approvals/reasons.ts';
import { remedyKind } from '../../../../policy/contracts/cases.ts';
import { claimItems, lowered } from '../../../../policy/ledger/claims.ts';
import { bonusIn, lessFee, narrowedTo, withBonus } from '../../../../policy/ledger/parts.ts';
import { everyItem } from '../../../../policy/messages/goods.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { countInWords, pairUp, sortOut } from '../../../../policy/returns/arrival.ts';
import type { Received } from '../../../../policy/returns/contracts.ts';
import { whyNotAsNew } from '../../../../policy/returns/decide.ts';
import { isWorse } from '../../../../policy/returns/items.ts';
import { returnsPolicyFor } from '../../../../policy/returns/overrides.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { getRemedy, narrowRemedy, reserveRemedy, updateRemedy } from '../../../core/ledger/remedies.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { productsBySku } from '../../../core/retail/products.ts';
import { releaseHolds } from '../../../core/shop/release-holds.ts';
import { markUnpaid } from '../../../core/shop/returned-goods.ts';
import { idOrNull, step } from '../../../core/steps/step.ts';
import { chargeFee } from '../record/fee.ts';
import { bookReceived } from '../record/goods.ts';
import { namedItems } from '../record/named-items.ts';
import { requestOf, stateOf, updateState } from '../record/state.ts';
import { refuseSomeGoods } from '../record/store-tasks.ts';
import { declaredItems, liveItems, swapsWanted, wearIsJudgedOnArrival } from '../record/wish.ts';
import { escalate } from './escalate.ts';

/** What has come in a worse state than was accepted, with why that needs a person. */
async function foundWorse(scope: CaseScope, { order_id }: RemedyRow): Promise<{ goods: Received; reason: Reason }[]> {
  const { trx, tenant } = scope;
  const worse = pairUp(stateOf(scope).received, declaredItems(scope)).flatMap(({ goods, item }) => {
    if (!item || item.faulty) return [];
    const condition = goods.condition ?? item.condition;
    return isWorse(condition, wearIsJudgedOnArrival(scope) ? 'unworn' : item.condition) ? { ...goods, condition } : [];
  });
  const { order } = await lockLedger(trx, tenant.id, order_id);
  const products = await productsBySku(
    trx,
    tenant.id,
    worse.map(({ sku }) => sku),
  );
  return worse.flatMap((goods) => {
    const why = whyNotAsNew(
      goods.condition,
      returnsPolicyFor(tenant.policy, order.channel, products.get(goods.sku)?.category ?? null),
    );
    return why
      ? [
          {
            goods,
            reason: { ...why, policy_line: `${countInWords([goods])} arrived ${goods.condition}. ${why.policy_line}` },
          },
        ]
      : [];
  });
}

/** What is left of an exchange holds its goods again when it begins. */
async function goOnWithout(scope: CaseScope, goods: { sku: string; qty: number }[]): Promise<void> {
  updateState(scope, { left_out: [...stateOf(scope).left_out, ...goods.map(({ sku, qty }) => ({ sku, qty }))] });
  await releaseHolds(scope, 'released');
}

async function inspect(scope: CaseScope, remedy_id: string): Promise<string | null> {
  const { counted, received, awaits_goods } = stateOf(scope);
  let remedy = await getRemedy(scope.trx, remedy_id);
  if (!counted || !awaits_goods) {
    await bookReceived(scope);
    await chargeFee(scope, remedy);
    return null;
  }

  const worse = await foundWorse(scope, remedy);
  await bookReceived(scope, { in_doubt: worse.map(({ goods }) => goods) });
  const claim = narrowedTo(remedy.claim, received);
  if (claim !== remedy.claim) {
    remedy = await narrowRemedy(scope, remedy, claim);
    await goOnWithout(scope, sortOut(liveItems(scope), received).over);
    await tellCustomer(scope, phrase('parcel_short', { goods: everyItem(await namedItems(scope, claim.lines)) }), {
      topic: 'short parcel',
    });
  }
  remedy = await chargeFee(scope, remedy);
  if (worse.length === 0) {
    // We have the goods now, so nothing may release their price.
    await updateRemedy(scope.trx, remedy, { owed: true });
    return null;
  }
  const unauthorised = { decision_position: null, approval_id: null, authorised_at: null };
  remedy = await updateRemedy(scope.trx, remedy, { ...unauthorised, owed: stateOf(scope).withdrawal !== null });
  updateState(scope, { cap_authorization: null });
  const brief = { inspected: true, items: await namedItems(scope, claim.lines) };
  return escalate(
    scope,
    { subject: 'remedy', remedy, reasons: worse.map(({ reason }) => reason), brief },
    phrase('return_inspected', {}),
  );
}

/** Each keeps its resolution, and its share of a bonus. */
async function oweSoundGoods(scope: CaseScope, remedy_id: string) {
  const { trx, tenant } = scope;
  const refused = await getRemedy(trx, remedy_id);
  const worse = (await foundWorse(scope, refused)).map(({ goods }) => goods);
  const sound = sortOut(refused.claim.lines, worse).over;
  const ledger = await lockLedger(trx, tenant.id, refused.order_id);
  const priced = claimItems(ledger, sound, tenant.policy);
  if (sound.length === 0 || 'problem' in priced) return null;

  const swaps_left = sortOut(swapsWanted(scope), worse).over.some(({ exchange_sku }) => exchange_sku);
  await bookReceived(scope, { refused: true });
  await markUnpaid(scope, worse);
  await refuseSomeGoods(scope, worse);
  await goOnWithout(scope, worse);
  const as_money = requestOf(scope).gift ? 'store_credit' : 'refund';
  const kind = refused.kind === 'exchange' && !swaps_left ? as_money : refused.kind;
  const agreed = narrowedTo(refused.claim, sound);
  const full = lessFee(priced.claim, agreed.fee_minor ?? 0);
  const money = lowered(full, Math.min(full.amount_minor, refused.amount_minor));
  const { id } = await reserveRemedy(scope, ledger, { kind, claim: withBonus(money, bonusIn(agreed)), owed: true });
  return { remedy_id: id, kind };
}

export const inspectionActivities = ({ db }: Dependencies) => ({
  /** Returns the approval to wait for, if the goods are worn or damaged. */
  inspectParcel: (case_id: string, remedy_id: string): Promise<string | null> =>
    step(db, case_id, 'inspect parcel', idOrNull, (scope) => inspect(scope, remedy_id)),

  /** After worn goods were refused, the others in their parcel are still owed. Returns their remedy, if there are any. */
  oweSoundGoods: (case_id: string, remedy_id: string) =>
    step(db, case_id, 'owe sound goods', z.object({ remedy_id: z.string(), kind: remedyKind }).nullable(), (scope) =>
      oweSoundGoods(scope, remedy_id),
    ),
});
