import type { Dependencies } from './core/dependencies.ts';
import { approvalActivities } from './core/steps/approvals.ts';
import { batchActivities } from './core/steps/daily.ts';
import { deliveryActivities } from './core/steps/delivery.ts';
import { lifecycleActivities } from './core/steps/lifecycle.ts';
import { creditActivities } from './core/steps/payments.ts';
import { questionActivities } from './core/steps/questions.ts';
import { shopActivities } from './core/steps/shop.ts';
import { webhookActivities } from './core/steps/webhooks.ts';
import { claimActivities } from './kinds/claims/steps/index.ts';
import { conversationActivities } from './kinds/conversations/steps/index.ts';
import { issueActivities } from './kinds/issues/steps/index.ts';
import { lateOrderActivities } from './kinds/late-orders/steps/index.ts';
import { returnActivities } from './kinds/returns/steps/index.ts';
import { substitutionActivities } from './kinds/substitutions/steps/index.ts';
import { sweepActivities } from './kinds/sweeps/steps/index.ts';
import { retentionActivities } from './services/privacy/steps.ts';
import { reconciliationActivities } from './services/reconciliation/steps.ts';

export const createActivities = (dependencies: Dependencies) => ({
  ...lifecycleActivities(dependencies),
  ...approvalActivities(dependencies),
  ...questionActivities(dependencies),
  ...creditActivities(dependencies),
  ...reconciliationActivities(dependencies),
  ...deliveryActivities(dependencies),
  ...webhookActivities(dependencies),
  ...shopActivities(dependencies),
  ...batchActivities(dependencies),
  ...issueActivities(dependencies),
  ...sweepActivities(dependencies),
  ...conversationActivities(dependencies),
  ...returnActivities(dependencies),
  ...substitutionActivities(dependencies),
  ...retentionActivities(dependencies),
  ...claimActivities(dependencies),
  ...lateOrderActivities(dependencies),
});

export type Activities = ReturnType<typeof createActivities>;
