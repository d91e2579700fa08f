import { conflict } from '../../../policy/refusal.ts';
import { requirePermission } from '../../../policy/staff/permissions.ts';
import { approvalsOfCase } from '../../core/cases/approval-rows.ts';
import type { KindModule } from '../../core/cases/kind.ts';
import { cancelCase } from '../../core/steps/cancel.ts';
import { applyToBuyer, noteRefunded, remedyOfRecallTopic, tellPayeeOfRecall } from './record/buyers.ts';
import { countPulled } from './record/counts.ts';
import { recallsOnGoods } from './record/reach.ts';
import { unapprovedRefunds } from './record/refunds.ts';
import { dueRound } from './record/rounds.ts';
import { endRecalledHold, liftStop } from './record/shelves.ts';
import { record } from './record/state.ts';
import { recallActivities } from './steps/index.ts';

export const recalls = {
  record,
  activities: recallActivities,
  events: {
    pulled: countPulled,
    lift_stop: liftStop,
    paid_out: applyToBuyer,
    pay_another_way: applyToBuyer,
    told_in_person: applyToBuyer,
    contact: applyToBuyer,
    async cancel(scope, _event, actor, staff) {
      if (staff) requirePermission(staff, 'start_recalls');
      const approved = (await approvalsOfCase(scope.trx, scope.case.id)).some(({ status }) => status === 'approved');
      if (approved)
        throw conflict('This recall cannot be cancelled, because it is approved and its buyers are being told');
      await cancelCase(scope, actor);
      return 'Cancelled the recall';
    },
  },
  // Its entries name orders, and nobody.
  redact: () => ({}),
  deferred: { end_recalled_hold: endRecalledHold },
  concernsAbout: recallsOnGoods,
  dueWork: dueRound,
  unconfirmed: unapprovedRefunds,
  onRemedySettled: noteRefunded,
  remedyToldBy: remedyOfRecallTopic,
  tellPayee: tellPayeeOfRecall,
} satisfies KindModule;
