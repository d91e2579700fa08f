import { z } from 'zod';
import { shorten } from '../../../../policy/messages/shorten.ts';
import { boundOf } from '../../../../policy/time.ts';
import { requestApproval } from '../../../core/approvals/requests.ts';
import { addEntries } from '../../../core/batches/entries.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { audit } from '../../../core/cases/scope.ts';
import { flag } from '../../../core/outbox/attention.ts';
import { allLocations } from '../../../core/retail/locations.ts';
import { ordersWithSku } from '../../../core/retail/orders.ts';
import { stockOf } from '../../../core/retail/stock.ts';
import { fetchSalesOf } from '../../../core/shop/sales.ts';
import { refreshStock } from '../../../core/shop/stock.ts';
import { reportProgress } from '../../../core/steps/heartbeat.ts';
import { step, storedResult, whileUnderway } from '../../../core/steps/step.ts';
import { newEntriesFor } from '../record/reach.ts';
import { totalsOf } from '../record/sales.ts';
import { askToLookAgain } from '../record/shelves.ts';
import { goodsInRecall, requestOf, stateOf, updateState } from '../record/state.ts';

export const findingActivities = ({ db }: Dependencies) => ({
  /** Gives each affected sale an entry, if it has none yet. */
  async findBuyers(case_id: string, when: string): Promise<void> {
    const name = `find buyers ${when}`;
    const { done, tenant, request, row, now } = await whileUnderway(db, case_id, async (scope) => ({
      done: await storedResult(scope, name),
      tenant: scope.tenant,
      request: requestOf(scope),
      row: scope.case,
      now: scope.now,
    }));
    if (done) return;
    const { sku, batch_id, sold_from, sold_to } = request;
    const zone = tenant.policy.time_zone;
    const days = batch_id
      ? {}
      : {
          from: sold_from ? boundOf(sold_from, zone, 'start').toISOString() : undefined,
          to: sold_to ? boundOf(sold_to, zone, 'end').toISOString() : undefined,
        };
    // A sales system that is down must not hold up the warning to those whom we know of.
    const found_all = await fetchSalesOf(db, tenant, { skus: [sku], ...days });
    await refreshStock(db, tenant, [sku]);

    const entries = await newEntriesFor(db, row, await ordersWithSku(db, tenant.id, sku), reportProgress);
    await step(db, case_id, name, async (scope) => {
      // The newest packs are the likeliest to be still uneaten.
      await addEntries(
        scope,
        entries.toSorted((a, b) => b.fields.sold_on.localeCompare(a.fields.sold_on)),
      );
      await askToLookAgain(scope, entries);
      updateState(scope, { found_all, looked_at: now.toISOString() });
      if (entries.length > 0)
        await audit(scope, { action: 'recall.sales_found', summary: `Sales found: ${entries.length}` });
    });
  },

  askToRecall: (case_id: string, round: number): Promise<string> =>
    step(db, case_id, `ask to recall ${round}`, z.string(), async (scope) => {
      const { sku, name, batch_id, found_all } = stateOf(scope);
      const { sales, units, uncertain } = await totalsOf(scope.trx, case_id);
      const stock = (await stockOf(scope.trx, scope.tenant.id, sku)).filter(({ on_hand }) => on_hand > 0);
      const names = new Map((await allLocations(scope.trx, scope.tenant.id)).map((each) => [each.id, each.name]));
      const policy_line = `Recall of ${goodsInRecall(scope)}. Approving takes it off sale everywhere and warns every buyer at once. Refunds are asked for next.`;
      const tried = [
        `Buyers will read: ${requestOf(scope).reason}`,
        `Sales: ${sales}, of which ${uncertain} with no recorded lot.`,
        `In stock, of all lots: ${shorten(stock.map(({ location_id, on_hand }) => `${on_hand} at ${names.get(location_id) ?? location_id}`).join(', '), 500) || 'none'}.`,
        ...(found_all ? [] : ['The sales system may have more sales than it gave. Import them before you approve.']),
      ];
      if (round > 1) await flag(scope, 'overdue');
      return requestApproval(scope, {
        subject: 'recall',
        reasons: [
          { code: 'recall', policy_line },
          ...(batch_id && sales === uncertain
            ? [
                {
                  code: 'lot_unknown',
                  policy_line: `No sale has lot ${batch_id} on record. Check its spelling.`,
                } as const,
              ]
            : []),
        ],
        brief: { tried, items: [{ sku, name, qty: units }] },
      });
    }),
});
