import type { Order } from '../../../policy/contracts/retail.ts';
import type { Claim } from '../../../policy/ledger/claims.ts';
import type { QuoteRequest } from '../../../policy/returns/contracts.ts';
import { type GoodsFacts, type ReturnFacts, windowStartsOn } from '../../../policy/returns/decide.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { localDate } from '../../../policy/time.ts';
import type { Db } from '../../db/database.ts';
import type { RemedyRow } from '../cases/remedy-row.ts';
import { creditNotesThatMayCover } from '../retail/credit-notes.ts';
import { productsBySku } from '../retail/products.ts';
import { moneyFacts } from './authority.ts';

interface ProposedReturn extends Pick<QuoteRequest, 'resolution'> {
  goods: GoodsFacts;
  order: Order;
  claim: Claim;
  /** When the customer came, which is not when a delayed workflow gets to it. */
  returned_at: Date;
  zone: string;
  staff_id: string | null;
  remedy?: RemedyRow;
  began_as_exchange?: boolean;
  /** False for a return label, which moves no money. */
  pays?: boolean;
}

/** The quote and the workflow both decide on what this gathers, so they cannot disagree. */
export async function returnFacts(db: Db, tenant: Tenant, proposed: ProposedReturn): Promise<ReturnFacts> {
  const { order, claim, zone, goods, resolution, staff_id, remedy, began_as_exchange, pays = true } = proposed;
  const skus = [...new Set(claim.lines.map((line) => line.sku))];
  const money = {
    order_id: order.id,
    customer_id: order.customer_id ?? null,
    amount_minor: claim.amount_minor,
    refunds: pays && resolution !== 'exchange' ? claim : undefined,
    staff_id,
    remedy,
    began_as_exchange,
  };
  const [drawn, products, credit_note_ids] = await Promise.all([
    moneyFacts(db, tenant, money),
    productsBySku(db, tenant.id, skus),
    creditNotesThatMayCover(db, tenant.id, order, skus),
  ]);
  return {
    ...drawn,
    order_status: order.status,
    window_starts_on: windowStartsOn(order, claim, zone),
    returned_on: localDate(proposed.returned_at, zone),
    ...goods,
    resolution,
    categories: [...new Set([...products.values()].flatMap((product) => product.category ?? []))],
    credit_note_ids,
  };
}
