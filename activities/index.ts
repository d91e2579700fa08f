import { batchActivities } from './batches/index.ts';
import { approvalActivities } from './cases/approvals.ts';
import { lifecycleActivities } from './cases/lifecycle.ts';
import { questionActivities } from './cases/questions.ts';
import { claimActivities } from './kinds/claims/steps/index.ts';
import { conversationActivities } from './kinds/conversations/steps/index.ts';
import { creditActivities } from './credit/index.ts';
import { deliveryActivities } from './delivery/index.ts';
import { webhookActivities } from './delivery/webhooks.ts';
import type { Dependencies } from './dependencies.ts';
import { lateOrderActivities } from './kinds/late-orders/steps/index.ts';
import { issueActivities } from './kinds/issues/steps/index.ts';
import { retentionActivities } from './retention/index.ts';
import { reconciliationActivities } from './reconciliation/index.ts';
import { returnActivities } from './kinds/returns/steps/index.ts';
import { shopActivities } from './shop/index.ts';
import { sweepActivities } from './kinds/sweeps/steps/index.ts';
import { substitutionActivities } from './kinds/substitutions/steps/index.ts';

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
