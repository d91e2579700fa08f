import { dayCounts } from '../../../../policy/late-orders/contracts.ts';
import { plainSummary, tableOf } from '../../../../policy/late-orders/roll-up.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import { requireLocation } from '../../../core/retail/locations.ts';
import { askingModel } from '../../../core/steps/model-step.ts';
import { loadTenant } from '../../../core/tenants/policies.ts';
import type { Db } from '../../../db/database.ts';
import { hashOf } from '../../../files/hashes.ts';
import { type Day, findRollUp, recountDay, saveSummary } from '../record/roll-ups.ts';
import { wordRollUp } from './model-tasks.ts';

async function placeOf(db: Db, { tenant_id, location_id }: Day) {
  const tenant = await loadTenant(db, tenant_id);
  const { name, time_zone } = await requireLocation(db, tenant_id, location_id);
  return { tenant, place: name ?? location_id, time_zone: time_zone ?? tenant.policy.time_zone };
}

async function readRollUp(db: Db, day: Day) {
  const found = await findRollUp(db, day);
  return { counts: dayCounts.parse(found), summary: found?.summary ?? null };
}

export function rollUpActivities({ db, model }: Dependencies) {
  return {
    countLateOrders: async (day: Day): Promise<void> => recountDay(db, day, (await placeOf(db, day)).time_zone),

    /** Asks nothing about a day without late orders, or one whose counts have been worded before. */
    async wordLateOrders(day: Day): Promise<void> {
      const { counts, summary } = await readRollUp(db, day);
      if (summary !== null || counts.late === 0) return;
      const about = { tenant_id: day.tenant_id, case_id: `late-roll-up ${day.location_id} ${day.date}` };
      const answer = await askingModel(about, (context) => model.ask(wordRollUp, counts, context));
      if (answer.answered) await saveSummary(db, day, counts, answer.output.summary);
    },

    /** Queues the report once for the same counts, and returns its message. A day without orders has none. */
    reportLateOrders: (day: Day): Promise<string | null> =>
      db.transaction(async (trx) => {
        const { counts, summary: worded } = await readRollUp(trx, day);
        const summary = worded ?? plainSummary(counts);
        await saveSummary(trx, day, counts, summary);
        if (counts.orders === 0) return null;

        const { tenant, place, time_zone } = await placeOf(trx, day);
        const scope = { trx, tenant, time_zone, now: new Date(), key: `late-roll-up ${hashOf([day, counts])}` };
        const report = phrase('late_roll_up', { place, date: { date: day.date }, summary, table: tableOf(counts) });
        return tellStaff(scope, report, { role: 'supervisor', location_id: day.location_id });
      }),
  };
}
