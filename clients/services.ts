import type { Client } from '@temporalio/client';
import type { Logger } from 'pino';
import type { Finding } from '../activities/connectors/capabilities/messaging.ts';
import type { Connectors } from '../activities/connectors/index.ts';
import type { Db } from '../activities/db/database.ts';
import type { Tenant } from '../policy/tenant.ts';
import type { TaskQueues } from '../workflows/signals.ts';

export interface Services {
  db: Db;
  log: Logger;
  connectors: Connectors;
  temporal: Client;
  task_queues: TaskQueues;
  /** Where Temporal Web is. */
  temporal_ui: string;
  /** The SDK's own metrics, in a process that runs workers. */
  workerMetrics?: () => Promise<string>;
  /** The findings of `makegood doctor`, by connector. */
  checkTenant(tenant: Tenant): Promise<Record<string, Finding[] | undefined>>;
}
