import type { Day } from '../../activities/kinds/late-orders/record/roll-ups.ts';
import type { ScheduledRun } from '../../policy/batches/protocol.ts';
import { onceADay } from '../batches/daily.ts';
import { deliver } from '../delivery/index.ts';
import { activitiesOf, orElse } from '../shared/activities.ts';

const { database, model } = activitiesOf<'late_order'>();

/** Code counts a location's late orders, a model words the counts, and the manager gets both. */
export async function lateRollUp(day: Day): Promise<void> {
  await database.countLateOrders(day);
  await orElse(model.wordLateOrders(day), null);
  const message_id = await database.reportLateOrders(day);
  if (message_id) await deliver({ case_id: null, message_id });
}

/** A store that closes after midnight runs this in the small hours, for the day before. */
export function scheduledLateRollUp(run: ScheduledRun): Promise<void> {
  const { tenant_id, location_id, at } = run;
  return onceADay(run, (today) => {
    const date = at < '12:00' ? new Date(Date.parse(today) - 1).toISOString().slice(0, 10) : today;
    return lateRollUp({ tenant_id, location_id, date });
  });
}
