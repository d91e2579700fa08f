import { harmIn } from '../../../policy/safety/harm.ts';
import type { TenantScope } from '../../core/cases/scope.ts';
import { type Db, writeBehind } from '../../db/database.ts';
import { openSafetyReport } from './record/open.ts';
import type { Account } from './record/sources.ts';

export { openSafetyReport } from './record/open.ts';
export { accountOfCase, accountOfIssue, accountOfText } from './record/sources.ts';

/** Opens a report if the rules find harm in the words, and says whether they did. */
export async function reportIfHarm(
  scope: Pick<TenantScope, 'trx' | 'tenant'>,
  account: Account,
  { answered = false } = {},
): Promise<boolean> {
  const harm = harmIn(account.text);
  if (harm) await openSafetyReport(scope, account, { harm, recognised_by: 'rules', answered });
  return harm !== null;
}

/** As `reportIfHarm`. Words that the rules pass go to a model within seconds. */
export async function screenForHarm(
  scope: Pick<TenantScope, 'trx' | 'tenant'>,
  account: Account,
  how?: { answered: boolean },
): Promise<boolean> {
  const { message_id, text } = account;
  if (!text.trim()) return false;
  const { source, source_id } = message_id ? { source: 'message', source_id: message_id } : account;
  const found = await reportIfHarm(scope, account, how);
  if (!found) await writeBehind(scope.trx('harm_screenings').insert({ tenant_id: scope.tenant.id, source, source_id }));
  return found;
}

export const tenantsToScreen = (db: Db): Promise<string[]> =>
  db('harm_screenings').where('due_at', '<=', new Date()).distinct().pluck('tenant_id');

export async function hasSafetyReport(db: Db, tenant_id: string, source_id: string): Promise<boolean> {
  const reports = db('cases')
    .where({ tenant_id })
    .whereRaw("kind = 'safety_report' and request ->> 'source_id' = ?", [source_id]);
  return (await reports.first('id')) !== undefined;
}
