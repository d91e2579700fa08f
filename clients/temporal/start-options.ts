import { priorityOf, type WorkLane } from '../../policy/lanes.ts';
import { SEARCH_ATTRIBUTES } from '../../workflows/signals.ts';
import type { Services } from '../services.ts';

/** Where a tenant's workflow runs, its place in line, and how Temporal Web finds it. */
export const startOptions = (
  { task_queues }: Services,
  lane: WorkLane,
  { tenant_id, location_id }: { tenant_id: string; location_id?: string | null },
) => ({
  taskQueue: task_queues[lane === 'batch' ? 'batch' : 'live'],
  priority: priorityOf(tenant_id, lane),
  typedSearchAttributes: [
    { key: SEARCH_ATTRIBUTES.tenant, value: tenant_id },
    ...(location_id ? [{ key: SEARCH_ATTRIBUTES.location, value: location_id }] : []),
  ],
});
