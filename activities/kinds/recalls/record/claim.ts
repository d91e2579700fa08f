import type { CaseStart } from '../../../../policy/case-protocol.ts';
import { costOfGoods } from '../../../../policy/claims/cost.ts';
import { extendedPrice, fromThousandths, sum, toThousandths } from '../../../../policy/money.ts';
import { paidLines } from '../../../../policy/orders/paid-lines.ts';
import type { RecallEntry, RecallState } from '../../../../policy/recalls/contracts.ts';
import { type Entry, selectEntries } from '../../../core/batches/entries.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { findOrder } from '../../../core/retail/orders.ts';
import { findProduct, type ProductRow } from '../../../core/retail/products.ts';
import { rowsOf } from '../../../db/database.ts';
import { changeSupplierClaim, openSupplierClaim } from '../../claims/commands.ts';
import { requestOf, stateOf, updateState } from './state.ts';

type Claimed = RecallState['claimed'];

async function lossesOf({ trx, case: { id: case_id } }: CaseScope): Promise<Claimed> {
  const [refunded] = await rowsOf<{ qty: number; amount_minor: number }>(
    trx,
    `select coalesce(sum((line ->> 'qty')::numeric), 0) as qty, coalesce(sum((line ->> 'amount_minor')::bigint), 0) as amount_minor
       from remedies, jsonb_array_elements(claim -> 'lines') line
      where case_id = :case_id and status <> 'released' and authorised_at is not null`,
    { case_id },
  );
  const shelves = await trx('recall_stock').where({ case_id });
  return {
    refunded_qty: refunded?.qty ?? 0,
    paid_minor: refunded?.amount_minor ?? 0,
    pulled_qty: fromThousandths(sum(shelves.map(({ pulled_qty }) => toThousandths(pulled_qty ?? 0)))),
  };
}

/** One sale stands for the tax on all of them. */
async function firstSoldLine(scope: CaseScope) {
  const { trx, tenant } = scope;
  const entry = await selectEntries(trx, scope.case.id).orderBy('position').first<Entry<RecallEntry> | undefined>();
  const order = entry && (await findOrder(trx, tenant.id, entry.fields.order_id));
  return order && paidLines(order).find(({ line_id }) => entry.fields.line_ids.includes(line_id));
}

function costsOf(losses: Claimed, product: ProductRow | undefined, sold: Parameters<typeof costOfGoods>[2]) {
  const on_shelf = extendedPrice(product?.price_minor ?? 0, losses.pulled_qty);
  // Tax that is added at the till is not in the price.
  const as_priced = { paid_minor: on_shelf, tax_minor: 0, tax_rate_pct: sold?.tax_minor ? 0 : sold?.tax_rate_pct };
  return {
    refunded: costOfGoods({ qty: losses.refunded_qty, amount_minor: losses.paid_minor }, product, sold),
    pulled: costOfGoods({ qty: losses.pulled_qty, amount_minor: on_shelf }, product, as_priced),
  };
}

/** Brings the one claim in line with what has been refunded and pulled. Returns the claim, if this has opened it. */
export async function claimFromSupplier(scope: CaseScope): Promise<CaseStart | null> {
  const { sku, name, batch_id, supplier_claim_id, claimed } = stateOf(scope);
  const losses = await lossesOf(scope);
  const product = await findProduct(scope.trx, scope.tenant.id, sku);
  const sold = await firstSoldLine(scope);
  const [costs, before] = [costsOf(losses, product, sold), costsOf(claimed, product, sold)];
  updateState(scope, { claimed: losses });
  if (supplier_claim_id) {
    const change_minor = costs.refunded + costs.pulled - before.refunded - before.pulled;
    if (change_minor !== 0) await changeSupplierClaim(scope, supplier_claim_id, change_minor);
    return null;
  }

  const lot = batch_id ? `, lot ${batch_id}` : '';
  const lines = [
    { sku, name: `${name}${lot} (refunded)`, qty: losses.refunded_qty, amount_minor: costs.refunded },
    { sku, name: `${name}${lot} (pulled)`, qty: losses.pulled_qty, amount_minor: costs.pulled },
  ].filter(({ qty }) => qty > 0);
  if (lines.length === 0) return null;
  const start = await openSupplierClaim(scope, {
    supplier_id: product?.supplier_id ?? null,
    order_id: null,
    lines,
    photo_file_ids: [],
    fault_description: requestOf(scope).reason,
    fault_type: 'recall',
    confidence: null,
    explanation: null,
    confirmed_by: 'inspection',
  });
  updateState(scope, { supplier_claim_id: start.case_id });
  return start;
}
