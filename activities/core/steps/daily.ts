import { dayOfFiring } from '../../../policy/batches/daily.ts';
import type { ScheduledRun } from '../../../policy/batches/protocol.ts';
import type { Dependencies } from '../cases/dependencies.ts';

const keyOf = ({ tenant_id, location_id, kind }: ScheduledRun, day: string) => ({ tenant_id, location_id, kind, day });

export function dailyActivities({ db }: Dependencies) {
  return {
    /** The local date that a firing is for, or null if that day has had its run. */
    async dayToRun(run: ScheduledRun, fired_at_ms: number): Promise<string | null> {
      const day = dayOfFiring(new Date(fired_at_ms), run);
      return (await db('scheduled_days').where(keyOf(run, day)).first('day')) ? null : day;
    },

    async markDayRun(run: ScheduledRun, day: string): Promise<void> {
      await db('scheduled_days').insert(keyOf(run, day)).onConflict().ignore();
    },
  };
}
