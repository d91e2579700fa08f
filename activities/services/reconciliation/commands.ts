import type { DifferenceView, ResolutionInput } from '../../../policy/contracts/reconciliation.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { conflict, notFound, refuseField } from '../../../policy/refusal.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import type { Recorded } from '../../core/cases/events.ts';
import { enterCase } from '../../core/cases/scope.ts';
import { getAttempt, recordPaymentEvent } from '../../core/payments/attempts.ts';
import { advanceAttempt } from '../../core/payments/refund-news.ts';
import { appendAudit, staffActor } from '../../core/tenants/audit.ts';
import type { Db } from '../../db/database.ts';
import { differencesFor, viewDifference } from './differences.ts';

/** The first resolution stands. The same person repeating it changes nothing. */
export async function resolveDifference(
  context: CommandContext,
  staff: Staff,
  id: string,
  { resolution, note }: ResolutionInput,
): Promise<DifferenceView> {
  const { tenant_id } = staff;
  const { difference, reopened } = await context.db.transaction(async (trx) => {
    const row = () => differencesFor(trx, staff).where({ id });
    const found = await row().forNoKeyUpdate().first();
    if (!found) throw notFound('difference');
    if (found.resolved_by === staff.id && found.resolution === resolution) return { difference: found };
    if (found.resolved_by !== null) throw conflict(`${found.resolved_by} has already resolved this difference`);
    if (!viewDifference(found).resolutions.includes(resolution))
      throw refuseField('resolution', 'is only for a refund that the provider does not have');

    const changes = { status: 'resolved' as const, resolution, note, resolved_by: staff.id, resolved_at: new Date() };
    await row().update(changes);
    const summary = resolution === 'accepted' ? 'Accepted a difference' : 'Found that a refund was never paid';
    const entry = { action: 'difference.resolved', actor: staffActor(staff), summary };
    const about = { tenant_id, ...(found.case_id && { case_id: found.case_id }) };
    await appendAudit(trx, about, { ...entry, result: { difference_id: id, resolution } });
    const owed = resolution === 'still_owed' && found.attempt_id;
    return { difference: { ...found, ...changes }, reopened: owed ? await failAttempt(trx, owed) : undefined };
  });
  if (reopened) context.signal(reopened);
  return viewDifference(difference);
}

async function failAttempt(trx: Db, attempt_id: string): Promise<Recorded> {
  return enterCase(trx, (await getAttempt(trx, attempt_id)).case_id, async (scope) => {
    const failure = { status: 'failed', code: 'missing_at_provider' } as const;
    const attempt = await getAttempt(trx, attempt_id);
    const moved = await advanceAttempt(scope, attempt, failure);
    return { notice: moved ? await recordPaymentEvent(scope, attempt, 'failed') : null, case: scope.case };
  });
}
