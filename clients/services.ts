import type { Client } from '@temporalio/client';
import type { CommandContext } from '../activities/core/cases/commands.ts';
import type { Findings } from '../policy/finding.ts';
import type { Tenant } from '../policy/tenant.ts';
import type { TaskQueues } from '../workflows/signals.ts';

export interface Services extends CommandContext {
  temporal: Client;
  task_queues: TaskQueues;
  /** Where Temporal Web is. */
  temporal_ui: string;
  /** The SDK's own metrics, in a process that runs workers. */
  workerMetrics?: () => Promise<string>;
  /** The findings of `makegood doctor`, by connector. */
  checkTenant(tenant: Tenant): Promise<Findings>;
}
