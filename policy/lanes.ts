/** Temporal's priority keys. Someone stands waiting at a `counter`: a till or a shelf. */
export const PRIORITY_KEYS = { counter: 1, live: 3, batch: 5 } as const;

export type WorkLane = keyof typeof PRIORITY_KEYS;

/** Within a priority, tenants take turns. Children and activities inherit both. */
export const priorityOf = (tenant_id: string, lane: WorkLane) => ({
  priorityKey: PRIORITY_KEYS[lane],
  fairnessKey: tenant_id,
});

/** The header in which a workflow tells its activities whose they are: `[tenant_id, lane]`. */
export const LANE_HEADER = 'lane';
