import type { WaitingFor } from '../../../policy/contracts/cases.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import { recordEvent } from './events.ts';
import { type CaseRow, type CaseScope, enterCase } from './scope.ts';

// A case with nothing to decide, such as an order that is on time, costs a row and no workflow. One alarm clock for
// each location wakes those that have been silent for too long.

export interface Place {
  tenant_id: string;
  location_id: string;
}

export const alarmClockId = ({ tenant_id, location_id }: Place): string => `${tenant_id}-alarm-clock-${location_id}`;

export const placeOf = ({ tenant_id, location_id }: CaseRow): Place => ({ tenant_id, location_id: location_id ?? '' });

/** Counts the case's events as handled. If it is to `wait`, call `setAlarm` once that is committed. */
export function leaveDormant({ case: aCase, now }: CaseScope, wait?: { waiting_for: WaitingFor; until: Date }): void {
  Object.assign(aCase, { dormant: true, handled_seq: aCase.last_seq });
  if (!wait) return;
  const { waiting_for, until: wake_at } = wait;
  Object.assign(aCase, { status: 'waiting', waiting_for, waiting_since: aCase.waiting_since ?? now, wake_at });
}

/** A clock that is this late has lost its workflow, or has no worker. */
const OVERSLEPT = "now() - interval '3s'";

/** Returns whether the clock had to be set earlier, and so must be signalled. */
export async function setAlarm(db: Db, place: Place, due_at: Date): Promise<boolean> {
  const set = await rowsOf(
    db,
    `insert into alarm_clocks select :tenant_id, :location_id, :due_at
      where not exists (select from alarm_clocks where (tenant_id, location_id) = (:tenant_id, :location_id)
                           and due_at between ${OVERSLEPT} and :due_at)
         on conflict (tenant_id, location_id) do update set due_at = excluded.due_at
     returning due_at`,
    { ...place, due_at },
  );
  return set.length > 0;
}

const sleepers = (db: Db) => db('cases').whereRaw("dormant and status = 'waiting'");

const AT_ONCE = 100;

/** The relay then starts its workflow. One that is locked is left for the next look, so that it holds up no other. */
const wake = (db: Db, id: string) =>
  db.transaction(async (trx) => {
    const due = sleepers(trx).where({ id }).where('wake_at', '<=', new Date());
    if (!(await due.forNoKeyUpdate().skipLocked().first('id'))) return;
    await enterCase(trx, id, async (scope) => {
      await recordEvent(scope, { key: `silence ${scope.case.last_seq}`, type: 'silence' });
      scope.case.relay_at = scope.now;
    });
  });

/** Wakes the location's cases that are due. Returns when to look again, or null if none is left. */
export async function ringAlarm(db: Db, place: Place): Promise<number | null> {
  // First, so that a case that is stored too late for the reads below sets the clock itself.
  await db('alarm_clocks').where(place).update({ due_at: null });
  const due = await sleepers(db).where(place).where('wake_at', '<=', new Date()).limit(AT_ONCE).pluck('id');
  for (const case_id of due) await wake(db, case_id);

  const next = (await sleepers(db).where(place).orderBy('wake_at').first('wake_at'))?.wake_at;
  if (next) await setAlarm(db, place, next);
  // What is still due was locked, or did not fit in this round.
  return next ? Math.max(next.getTime(), Date.now() + 250) : null;
}

/** The net under the clocks, for a process that died between storing a case and setting its alarm. */
export async function wakeOverslept({ db }: { db: Db }): Promise<void> {
  for (const case_id of await sleepers(db).whereRaw(`wake_at < ${OVERSLEPT}`).limit(AT_ONCE).pluck('id'))
    await wake(db, case_id);
}
