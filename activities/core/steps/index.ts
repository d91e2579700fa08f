import type { Dependencies } from '../cases/dependencies.ts';
import { approvalActivities } from './approvals.ts';
import { batchApprovalActivities } from './batch-approvals.ts';
import { dailyActivities } from './daily.ts';
import { deliveryActivities } from './delivery.ts';
import { lifecycleActivities } from './lifecycle.ts';
import { manyCustomersActivities } from './many-customers.ts';
import { pageActivities } from './pages.ts';
import { paymentActivities } from './payments.ts';
import { questionActivities } from './questions.ts';
import { shopActivities } from './shop.ts';
import { sortActivities } from './sort.ts';
import { webhookActivities } from './webhooks.ts';

/** Those that a workflow of any kind may call. */
export const coreActivities = (dependencies: Dependencies) =>
  sortActivities(
    {
      ...lifecycleActivities(dependencies),
      ...approvalActivities(dependencies),
      ...questionActivities(dependencies),
      ...paymentActivities(dependencies),
      ...deliveryActivities(dependencies),
      ...webhookActivities(dependencies),
      ...shopActivities(dependencies),
      ...pageActivities(dependencies),
      ...batchApprovalActivities(dependencies),
      ...dailyActivities(dependencies),
      ...manyCustomersActivities(dependencies),
    },
    'sendPayment',
    'sendMessage',
    'sendWebhooks',
    'sendOperations',
  );
