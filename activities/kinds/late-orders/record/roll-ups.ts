import type { DayCounts, RollUpView } from '../../../../policy/late-orders/contracts.ts';
import { countDay, type Tally } from '../../../../policy/late-orders/roll-up.ts';
import { boundOf } from '../../../../policy/time.ts';
import { type Db, rowsOf } from '../../../db/database.ts';

export interface Day {
  tenant_id: string;
  location_id: string;
  date: string;
}

declare module '../../../db/rows.ts' {
  interface Holds {
    late_roll_ups: Day & { counts: DayCounts };
  }
}

/** Counts the day afresh. A summary is kept only while the counts that it describes still hold. */
export async function recountDay(db: Db, day: Day, zone: string): Promise<void> {
  const tallies = await rowsOf<Tally>(
    db,
    `select extract(hour from placed_at at time zone :zone)::int as hour, late_stage as stage, count(*) as count
       from order_progress
      where tenant_id = :tenant_id and location_id = :location_id and placed_at between :from and :to
      group by 1, 2`,
    { ...day, zone, from: boundOf(day.date, zone, 'start'), to: boundOf(day.date, zone, 'end') },
  );
  await db('late_roll_ups')
    .insert({ ...day, counts: countDay(tallies), summary: null })
    .onConflict(['tenant_id', 'location_id', 'date'])
    .merge(['counts', 'summary'])
    .whereRaw('late_roll_ups.counts <> excluded.counts');
}

export async function findRollUp(db: Db, day: Day): Promise<RollUpView | undefined> {
  const row = await db('late_roll_ups').where(day).first();
  return row && { location_id: row.location_id, date: row.date, ...row.counts, summary: row.summary };
}

/** Does nothing if the day already has a summary, or has been counted differently since. */
export async function saveSummary(db: Db, day: Day, counts: DayCounts, summary: string): Promise<void> {
  await db('late_roll_ups')
    .where({ ...day, summary: null })
    .whereRaw('counts = ?::jsonb', [JSON.stringify(counts)])
    .update({ summary });
}
