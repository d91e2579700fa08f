import { z } from 'zod';
import { shorten } from '../../../../policy/messages/shorten.ts';
import { affectedIn } from '../../../../policy/recalls/affected.ts';
import type { RecallEntry } from '../../../../policy/recalls/contracts.ts';
import { Refusal } from '../../../../policy/refusal.ts';
import { boundOf } from '../../../../policy/time.ts';
import { requestApproval } from '../../../core/approvals/requests.ts';
import { addEntries, type NewEntry, selectEntries } from '../../../core/batches/entries.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { audit } from '../../../core/cases/scope.ts';
import { flag } from '../../../core/outbox/attention.ts';
import { ordersById, ordersWithSku } from '../../../core/retail/orders.ts';
import { stockOf } from '../../../core/retail/stock.ts';
import { fetchSales } from '../../../core/shop/sales.ts';
import { refreshStock } from '../../../core/shop/stock.ts';
import { reportProgress } from '../../../core/steps/heartbeat.ts';
import { step, storedResult, whileUnderway } from '../../../core/steps/step.ts';
import { totalsOf } from '../record/sales.ts';
import { entryIdOf, goodsInRecall, requestOf, stateOf, updateState } from '../record/state.ts';

const AT_ONCE = 1000;

export const findingActivities = ({ db }: Dependencies) => ({
  /** Gives each affected sale an entry, if it has none yet. */
  async findBuyers(case_id: string, when: string): Promise<void> {
    const name = `find buyers ${when}`;
    const { done, tenant, request } = await whileUnderway(db, case_id, async (scope) => ({
      done: await storedResult(scope, name),
      tenant: scope.tenant,
      request: requestOf(scope),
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
    const found_all = await fetchSales(db, tenant, [{ skus: [sku], ...days }]).catch((error: unknown) =>
      error instanceof Refusal ? false : Promise.reject(error),
    );
    await refreshStock(db, tenant, [sku]);

    const known = new Set(await selectEntries(db, case_id).pluck<string[]>('entry_id'));
    const ids = (await ordersWithSku(db, tenant.id, sku)).filter((id) => !known.has(entryIdOf(id)));
    const entries: NewEntry<RecallEntry>[] = [];
    for (let from = 0; from < ids.length; from += AT_ONCE) {
      reportProgress(`Read ${from} of ${ids.length} sales`);
      for (const order of await ordersById(db, tenant.id, ids.slice(from, from + AT_ONCE))) {
        const affected = affectedIn(order, request, zone);
        const unprocessed = { notice_id: null, told_in_person: false, remedy_id: null, amount_minor: 0 };
        if (affected)
          entries.push({ entry_id: entryIdOf(order.id), status: 'pending', fields: { ...affected, ...unprocessed } });
      }
    }
    await step(db, case_id, name, async (scope) => {
      // The newest packs are the likeliest to be still uneaten.
      await addEntries(
        scope,
        entries.toSorted((a, b) => b.fields.sold_on.localeCompare(a.fields.sold_on)),
      );
      updateState(scope, { found_all });
      await audit(scope, { action: 'recall.sales_found', summary: `Sales found: ${entries.length}` });
    });
  },

  askToRecall: (case_id: string, round: number): Promise<string> =>
    step(db, case_id, `ask to recall ${round}`, z.string(), async (scope) => {
      const { sku, name, found_all } = stateOf(scope);
      const { sales, units, uncertain } = await totalsOf(scope.trx, case_id);
      const stock = (await stockOf(scope.trx, scope.tenant.id, sku)).filter(({ on_hand }) => on_hand > 0);
      const policy_line = `Recall of ${goodsInRecall(scope)}. Approving takes it off sale everywhere and warns every buyer at once. Refunds are asked for next.`;
      const tried = [
        `Buyers will read: ${requestOf(scope).reason}`,
        `Sales: ${sales}, of which ${uncertain} have no recorded lot.`,
        `In stock, of all lots: ${shorten(stock.map(({ location_id, on_hand }) => `${on_hand} at ${location_id}`).join(', '), 500) || 'none'}.`,
        ...(found_all ? [] : ['The sales system may have more sales than it gave. Import them before you approve.']),
      ];
      if (round > 1) await flag(scope, 'overdue');
      return requestApproval(scope, {
        subject: 'recall',
        reasons: [{ code: 'recall', policy_line }],
        brief: { tried, items: [{ sku, name, qty: units }] },
      });
    }),
});
