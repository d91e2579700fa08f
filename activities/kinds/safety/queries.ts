import { referenceOf } from '../../../policy/case-protocol.ts';
import type { Order } from '../../../policy/contracts/retail.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { goodsOf } from '../../../policy/issues/facts.ts';
import { shorten } from '../../../policy/messages/shorten.ts';
import { paidLines } from '../../../policy/orders/paid-lines.ts';
import { notFound } from '../../../policy/refusal.ts';
import type { SafetyReportView } from '../../../policy/safety/contracts.ts';
import { before } from '../../../policy/time.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import type { CaseRow } from '../../core/cases/scope.ts';
import { casesSeenBy, requireSeenCase } from '../../core/cases/visibility.ts';
import { findCustomer } from '../../core/retail/customers.ts';
import { findOrder, searchOrders } from '../../core/retail/orders.ts';
import { productsBySku } from '../../core/retail/products.ts';
import type { Db } from '../../db/database.ts';
import { findAccount, goodsMeant, type Source } from './record/sources.ts';
import { requestOf, stateOf } from './record/state.ts';

const [MOST_OTHERS, MOST_ORDERS, MOST_ANSWERS, MOST_SAID] = [20, 5, 3, 20];

const linkTo = ({ id, opened_at, outcome }: CaseRow) => ({
  id,
  reference: referenceOf(id),
  opened_at: opened_at.toISOString(),
  outcome,
});

const lotsOf = (order: Order | undefined, sku: string): string[] => [
  ...new Set(order ? paidLines(order).flatMap((line) => (line.sku === sku && line.batch_id) || []) : []),
];

/** The last things that the customer was told where they reported it. */
async function answersAt(db: Db, { source, source_id }: Source): Promise<SafetyReportView['answers']> {
  const told = db('messages').where({ audience: 'customer', direction: 'out', copy_of: null });
  if (source === 'case') void told.where({ case_id: source_id });
  else void told.whereIn('id', db('issues').where({ entry_id: source_id }).select('acknowledgement_id'));
  const latest = await told.whereNotIn('status', ['dropped', 'failed']).orderBy('position', 'desc').limit(MOST_ANSWERS);
  return latest.toReversed().map(({ text, created_at }) => ({ text, at: created_at.toISOString() }));
}

async function saidSince(db: Db, aCase: CaseRow): Promise<SafetyReportView['said_since']> {
  const latest = await db('messages')
    .where({ case_id: requestOf({ case: aCase }).source_id, audience: 'customer', direction: 'in' })
    .where('created_at', '>', aCase.opened_at)
    .orderBy('position', 'desc')
    .limit(MOST_SAID);
  return latest.toReversed().map(({ text, created_at }) => ({ text, at: created_at.toISOString() }));
}

export async function viewSafetyReport({ db }: CommandContext, staff: Staff, id: string): Promise<SafetyReportView> {
  const { tenant_id } = staff;
  const aCase = await requireSeenCase(db, staff, id);
  if (aCase.kind !== 'safety_report') throw notFound('safety report');
  const [request, state] = [requestOf({ case: aCase }), stateOf({ case: aCase })];
  const source = await findAccount(db, request);
  const order_id = aCase.order_id ?? source?.order_id;
  const order = order_id ? await findOrder(db, tenant_id, order_id) : undefined;
  const skus = goodsMeant(order, { text: request.text, skus: state.skus });
  const catalogue = await productsBySku(db, tenant_id, skus);

  async function about(sku: string): Promise<SafetyReportView['products']> {
    const others = await casesSeenBy(db, staff)
      .where({ kind: 'safety_report' })
      .whereNot({ id })
      .whereRaw("state -> 'skus' @> to_jsonb(?::text)", [sku])
      .orderBy('position', 'desc')
      .limit(MOST_OTHERS);
    const their_lots = await Promise.all(
      others.map(async (other) => lotsOf(await findOrder(db, tenant_id, other.order_id ?? ''), sku)),
    );
    const [complaints] = await db('issues')
      .where({ tenant_id })
      .where('received_at', '>', before(new Date(), '30d'))
      .whereRaw('? = any(affected_skus)', [sku])
      .count<{ count: number }[]>();
    const recalls = await db('cases')
      .where({ tenant_id, kind: 'recall' })
      .whereRaw("request ->> 'sku' = ?", [sku])
      .orderBy('position', 'desc');
    const lots = lotsOf(order, sku);
    return (lots.length > 0 ? lots : [null]).map((batch_id) => ({
      sku,
      name: catalogue.get(sku)?.name ?? order?.lines.find((line) => line.sku === sku)?.name ?? sku,
      batch_id,
      supplier_id: catalogue.get(sku)?.supplier_id ?? null,
      other_reports: others.map((other, index) => ({
        ...linkTo(other),
        harm: stateOf({ case: other }).harm,
        text: shorten(requestOf({ case: other }).text, 200),
        same_lot: batch_id !== null && Boolean(their_lots[index]?.includes(batch_id)),
      })),
      complaints: complaints?.count ?? 0,
      recalls: recalls.map(linkTo),
    }));
  }

  const products = [];
  for (const sku of skus) products.push(...(await about(sku)));
  const source_case_id = request.source === 'case' ? request.source_id : null;
  const customer_id = aCase.customer_id ?? source?.customer_id ?? null;
  const on_file = customer_id === null ? undefined : await findCustomer(db, tenant_id, customer_id);
  const known = (field: 'name' | 'email' | 'phone') =>
    (source?.contact ?? aCase.contact)?.[field] ?? on_file?.[field] ?? null;
  const recent =
    order || customer_id === null
      ? []
      : await searchOrders(db, tenant_id, { customer_ids: [customer_id] }, MOST_ORDERS);
  return {
    // A complaint grows as its pieces come in.
    text: (request.source === 'issue' && source?.text) || request.text,
    said_since: await saidSince(db, aCase),
    photo_file_ids: source?.photo_file_ids ?? [],
    source_case_id,
    customer: { id: customer_id, name: known('name'), email: known('email'), phone: known('phone') },
    answers: await answersAt(db, request),
    recent_orders: recent.map((each) => ({
      id: each.id,
      placed_at: each.placed_at,
      goods: goodsOf(each).map(({ sku, name }) => ({ sku, name })),
    })),
    products,
  };
}
