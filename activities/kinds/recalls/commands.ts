import { referenceOf } from '../../../policy/case-protocol.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { phrase } from '../../../policy/messages/render.ts';
import type { RecallRequest, RecallState } from '../../../policy/recalls/contracts.ts';
import { refuseField } from '../../../policy/refusal.ts';
import { before, durationMs } from '../../../policy/time.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { openCase } from '../../core/cases/open.ts';
import { audit, withCase } from '../../core/cases/scope.ts';
import { chaseFloor } from '../../core/outbox/chase-floor.ts';
import { locationName } from '../../core/retail/locations.ts';
import { searchOrders } from '../../core/retail/orders.ts';
import { findProduct } from '../../core/retail/products.ts';
import { stockOf } from '../../core/retail/stock.ts';
import { staffActor } from '../../core/tenants/audit.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { approvedRecalls } from './record/reach.ts';
import { watchRecall } from './record/rounds.ts';
import { goodsInRecall, stateOf, updateState } from './record/state.ts';

export { topicsOfSale } from './record/buyers.ts';
export { recallsOfLots } from './record/reach.ts';

export async function startRecall(context: CommandContext, staff: Staff, request: RecallRequest): Promise<string> {
  const tenant = await loadTenant(context.db, staff.tenant_id);
  const { recall_id: caller_id, sku, batch_id = null } = request;
  const state: RecallState = {
    sku,
    name: sku,
    batch_id,
    found_all: true,
    stopped_at: null,
    lifted_at: null,
    concluded_at: null,
    looked_at: null,
    rounds_done: 0,
    round_due: false,
    listed: { unreached: 0, flagged: 0 },
    supplier_claim_id: null,
    claimed: { refunded_qty: 0, paid_minor: 0, pulled_qty: 0 },
  };
  // Nobody's own request, so that whoever is alone on duty can approve it at once.
  const opening = {
    kind: 'recall',
    caller_id,
    location_id: null,
    opened_by: null,
    request,
    state,
    summary: 'Recall',
  } as const;
  const opened = await context.db.transaction((trx) =>
    openCase(trx, tenant, opening, async (scope) => {
      const product = await findProduct(trx, tenant.id, sku);
      const [sale] = product ? [] : await searchOrders(trx, tenant.id, { skus: [sku] }, 1);
      if (!product && !sale && (await stockOf(trx, tenant.id, sku)).length === 0)
        throw refuseField('sku', 'is not in the catalogue, in stock or on any sale');
      updateState(scope, { name: product?.name ?? (sale?.lines.find((line) => line.sku === sku)?.name || sku) });
      await audit(scope, {
        action: 'recall.started',
        actor: staffActor(staff),
        summary: `Proposed a recall of ${sku}`,
      });
    }),
  );
  return context.signal(opened);
}

/** Reminds each floor that has not counted, and its supervisor. It does not wait for the refunds, as the workflow would. */
export async function chaseRecallPulls({ db }: CommandContext): Promise<void> {
  for (const { case_id, location_id } of await db('recall_stock').whereNull('pulled_qty')) {
    await withCase(db, case_id, async (scope) => {
      const { trx, tenant, time_zone, now } = scope;
      const waited_ms = now.getTime() - Date.parse(stateOf(scope).stopped_at ?? '');
      const number = Math.floor(waited_ms / durationMs(tenant.policy.sweep.chase_pulls_every));
      if (number === 0) return;
      const location = await locationName(trx, tenant.id, location_id);
      const alert = phrase('recall_pull_overdue', {
        location,
        goods: goodsInRecall(scope),
        recall: referenceOf(case_id),
      });
      await chaseFloor({ trx, tenant, time_zone, now, key: `${case_id} ${location_id}` }, location_id, number, alert);
    });
  }
}

/** A till that was offline, or an import, brings its sales late. */
const WATCH_AFTER_CLOSING = '30d';

/** No sale and no other case signals a recall, so this looks for those that have more to do. */
export async function watchRecalls(context: CommandContext): Promise<void> {
  const since = before(new Date(), WATCH_AFTER_CLOSING);
  const watched = approvedRecalls(context.db).whereRaw('(closed_at is null or closed_at > ?)', [since]);
  for (const row of await watched) await watchRecall(context, row);
}
