import type { CaseStart } from '../../../../policy/case-protocol.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { shorten } from '../../../../policy/messages/shorten.ts';
import { localDate } from '../../../../policy/time.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { caseStartOf } from '../../../core/cases/open.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import { askingModel } from '../../../core/steps/model-step.ts';
import { loadTenant } from '../../../core/tenants/policies.ts';
import { openSafetyReport } from '../record/open.ts';
import { findAccount } from '../record/sources.ts';
import { screenTask } from './screen-task.ts';

const PAGE = 20;
const MOST_TRIES = 8;

export const screeningActivities = ({ db, model }: Dependencies) => ({
  async screenForHarm(tenant_id: string): Promise<{ reports: CaseStart[]; more: boolean }> {
    const waiting = () => db('harm_screenings').where({ tenant_id });
    const rows = await waiting().where('due_at', '<=', new Date()).orderBy('position').limit(PAGE);
    if (rows.length === 0) return { reports: [], more: false };
    const accounts = (await Promise.all(rows.map((row) => findAccount(db, row)))).filter(
      (account) => account !== undefined,
    );
    const texts = accounts.map(({ text }) => shorten(text, 2000));
    const answer = await askingModel({ tenant_id, case_id: null }, (context) => model.ask(screenTask, texts, context));
    const tenant = await loadTenant(db, tenant_id);
    const page = () =>
      waiting().whereIn(
        'position',
        rows.map(({ position }) => position),
      );
    if (!answer.answered) {
      await page().update({ tries: db.raw('tries + 1'), due_at: db.raw("now() + interval '30s' * 2 ^ tries") });
      await db.transaction(async (trx) => {
        if ((await page().transacting(trx).where('tries', '>=', MOST_TRIES).delete()) === 0) return;
        const [now, { time_zone, safety }] = [new Date(), tenant.policy];
        const once_a_day = { trx, tenant, now, time_zone, key: `unscreened ${localDate(now, time_zone)}` };
        await tellStaff(once_a_day, phrase('safety_unscreened', {}), { role: safety.role });
      });
      return { reports: [], more: false };
    }
    // With no real model, there is nobody to read the rest either.
    if (answer.offline) await waiting().delete();
    const reports: CaseStart[] = [];
    for (const { number, harm } of answer.output.findings) {
      const account = accounts[number - 1];
      const opened =
        account &&
        (await db.transaction((trx) =>
          openSafetyReport({ trx, tenant }, account, { harm, recognised_by: answer.model }),
        ));
      if (opened) reports.push(caseStartOf(opened.case));
    }
    await page().delete();
    return { reports, more: true };
  },
});
