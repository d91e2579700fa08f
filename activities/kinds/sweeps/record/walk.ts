import type { Staff } from '../../../../policy/contracts/staff.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { shorten } from '../../../../policy/messages/shorten.ts';
import { refuseField } from '../../../../policy/refusal.ts';
import type { Ticks, WalkList } from '../../../../policy/sweeps/contracts.ts';
import { inWalkOrder } from '../../../../policy/sweeps/plan.ts';
import { after, durationMs } from '../../../../policy/time.ts';
import type { CommandContext } from '../../../core/cases/commands.ts';
import { type CaseScope, withCase } from '../../../core/cases/scope.ts';
import { chaseFloor } from '../../../core/outbox/chase-floor.ts';
import { assignTask, endTasks } from '../../../core/outbox/tasks.ts';
import type { Db } from '../../../db/database.ts';
import type { ActionRow } from './actions.ts';
import { aboutSweep } from './state.ts';

// The floor's own record of what it has done on the shelves. Prices and stock changed when the plan was approved.

export async function walkListOf(db: Db, case_id: string): Promise<WalkList['lines']> {
  const actions = await db('sweep_actions').where({ case_id });
  const lines = actions.map(({ position, marked_qty, removed_qty, ticked_at, ...action }) => ({
    ...action,
    line: position,
    qty: marked_qty ?? (removed_qty || null),
    ticked_at: ticked_at?.toISOString() ?? null,
  }));
  return inWalkOrder(lines);
}

const untickedPulls = (db: Db, case_id: string) => db('sweep_actions').where({ case_id }).whereNotNull('chase_at');

/** Keeps one task on the floor's list for as long as a pull is not ticked. */
export async function keepPullTask(scope: CaseScope): Promise<void> {
  const {
    trx,
    case: { id: case_id },
  } = scope;
  if (!(await untickedPulls(trx, case_id).first('position'))) return endTasks(scope, 'sweep_pulls_to_tick');
  if (await trx('tasks').where({ case_id, subject: 'sweep_pulls_to_tick', done_at: null }).first('id')) return;
  await assignTask(scope, phrase('sweep_pulls_to_tick', aboutSweep(scope)), { role: 'floor', done_on_case: true });
}

export async function tickLines(scope: CaseScope, staff: Staff, { lines, done }: Ticks): Promise<void> {
  const {
    trx,
    now,
    tenant,
    case: { id: case_id },
  } = scope;
  const own = () => trx('sweep_actions').where({ case_id }).whereRaw('position = any(?)', [lines]);
  if ((await own().pluck('position')).length < new Set(lines).size)
    throw refuseField('lines', 'are not all on this walk-list');
  if (done) await own().whereNull('ticked_at').update({ ticked_at: now, ticked_by: staff.id, chase_at: null });
  else {
    const chase_at = trx.raw("case when action <> 'MARKDOWN' then cast(? as timestamptz) end", [
      after(now, tenant.policy.sweep.chase_pulls_every),
    ]);
    await own().whereNotNull('ticked_at').update({ ticked_at: null, ticked_by: null, chase_at });
  }
  await keepPullTask(scope);
}

/** A sweep closes once its prices and stock have changed, so this is no part of its workflow. */
export async function chaseUntickedPulls({ db }: CommandContext): Promise<void> {
  for (const case_id of await db('sweep_actions')
    .where('chase_at', '<=', new Date())
    .distinct()
    .pluck<string[]>('case_id')) {
    await withCase(db, case_id, async (scope) => {
      const { trx, tenant, time_zone, now } = scope;
      const every = tenant.policy.sweep.chase_pulls_every;
      const pulls = await untickedPulls(trx, case_id)
        .update({ chase_at: after(now, every) })
        .returning<ActionRow[]>('*');
      const since = Math.min(...pulls.slice(0, 1000).map(({ applied_at }) => applied_at.getTime()));
      if (pulls.length === 0) return;
      const zones =
        shorten([...new Set(pulls.flatMap(({ shelf_zone }) => shelf_zone ?? []))].toSorted().join(', '), 200) || '-';
      const alert = phrase('sweep_pulls_overdue', { ...aboutSweep(scope), count: pulls.length, zones });
      const number = Math.max(1, Math.floor((now.getTime() - since) / durationMs(every)));
      await chaseFloor(
        { trx, tenant, time_zone, now, key: `${case_id} ${since}` },
        scope.case.location_id ?? '',
        number,
        alert,
      );
    });
  }
}
