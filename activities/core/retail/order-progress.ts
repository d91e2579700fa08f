import type { Diagnosis, Durations } from '../../../policy/late-orders/diagnose.ts';
import { type Details, MILESTONES, type OrderProgress } from '../../../policy/late-orders/progress.ts';
import type { Cause } from '../../../policy/late-orders/stages.ts';
import { type Db, upsert } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';

interface Key {
  tenant_id: string;
  order_id: string;
}

declare module '../../db/rows.ts' {
  interface Holds {
    order_progress: Key &
      Details &
      Record<(typeof MILESTONES)[number], Date | null> & { durations: Durations; late_stage: Cause };
  }
}

export type ProgressRow = Row<'order_progress'>;

/** Recent orders say most about how a store runs now. */
const MOST_OBSERVED = 200;

export async function findProgress(db: Db, key: Key): Promise<ProgressRow | undefined> {
  return db('order_progress').where(key).first();
}

export async function saveProgress(
  trx: Db,
  { location_id, ...key }: Key & { location_id: string },
  { promised_by, times, details }: OrderProgress,
  { at_risk, stage, minutes_late, durations }: Diagnosis,
): Promise<void> {
  await upsert(trx, 'order_progress', key, {
    ...Object.fromEntries(MILESTONES.map((name) => [name, times[name] === undefined ? null : new Date(times[name])])),
    ...details,
    location_id,
    promised_by: new Date(promised_by),
    durations,
    late_stage: at_risk ? stage : null,
    minutes_late,
  });
}

export const observedDurations = (db: Db, tenant_id: string, location_id: string, since: Date): Promise<Durations[]> =>
  db('order_progress')
    .where({ tenant_id, location_id })
    .where('placed_at', '>=', since)
    .whereRaw("durations <> '{}'")
    .orderBy('placed_at', 'desc')
    .limit(MOST_OBSERVED)
    .pluck('durations');
