import type { CaseResult, CaseStart } from '../../policy/case-protocol.ts';
import { runCase } from '../cases/run-case.ts';
import { activitiesOf } from '../shared/activities.ts';
import { startCase } from '../shared/children.ts';

const { database, model } = activitiesOf<'safety_report'>();

/** A customer may have been harmed. Staff were alerted as the case opened, and are again until one of them takes it. */
export function safetyReport(start: CaseStart): Promise<CaseResult> {
  return runCase(start, async (aCase) => {
    await aCase.until(
      () => database.checkTaken(aCase.id),
      (alarm) => database.escalateSafetyReport(aCase.id, alarm.number),
    );
    await aCase.until(() => database.checkDealtWith(aCase.id));
  });
}

/** A model reads a tenant's new complaints and faults, for harm that the rules did not see. */
export async function harmScreening(tenant_id: string): Promise<void> {
  for (let pages = 0; pages < 100; pages++) {
    const { reports, more } = await model.screenForHarm(tenant_id);
    await Promise.all(reports.map((report) => startCase(safetyReport, report)));
    if (!more) return;
  }
}
