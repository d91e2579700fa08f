import type { KindModule } from '../../core/cases/kind.ts';
import { mayStillCancel } from './queries.ts';
import { cancelForCustomer, hearAnswerToCancellation, hearLateOrderReply } from './record/cancel.ts';
import { oweLeftOver } from './record/left-over.ts';
import { record } from './record/state.ts';
import { lateOrderActivities } from './steps/index.ts';
import { draftLateNotice, wordRollUp } from './steps/model-tasks.ts';

export const lateOrders = {
  record,
  activities: lateOrderActivities,
  model_tasks: [draftLateNotice, wordRollUp],
  events: { cancel: cancelForCustomer },
  redact: () => ({}),
  daily: { name: 'late_roll_up', workflow: 'scheduledLateRollUp', at: (policy) => policy.late_orders.roll_up_at },
  deferred: { owe_left_over: oweLeftOver },
  onReply: hearLateOrderReply,
  async onShopAnswer(scope, { kind }, done) {
    if (kind === 'cancel_order') await hearAnswerToCancellation(scope, done);
  },
  viewForCustomer: async (db, row) => ({ can_cancel: await mayStillCancel(db, row) }),
} satisfies KindModule;
