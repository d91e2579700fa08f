import type { CaseResult, CaseStart } from '../../policy/case-protocol.ts';
import { runCase } from '../cases/run-case.ts';
import { activitiesOf } from '../shared/activities.ts';

const { database, outside } = activitiesOf<'supplier_claim'>();

/** We claim a defect's cost from its supplier. It outlives the return, and nothing here touches the customer's remedy. */
export function supplierClaim(start: CaseStart): Promise<CaseResult> {
  return runCase(start, async (claim) => {
    await outside.submitClaim(claim.id);
    await claim.until(
      () => database.checkClaim(claim.id),
      (alarm) => database.chaseSupplier(claim.id, alarm.at_ms),
    );
    await database.concludeClaim(claim.id);
  });
}
