import type { CaseKind } from '../../../policy/case-kinds.ts';
import type { CaseStart } from '../../../policy/case-protocol.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { type Db, writeBehind } from '../../db/database.ts';
import { derivedId } from '../../files/hashes.ts';
import { applyEvent, type Recorded } from './events.ts';
import { type CaseRow, type CaseScope, enterCase } from './scope.ts';

/** Also the workflow's id. The caller's id is hashed because it may be personal, such as a phone number. */
export const caseIdFor = (tenant_id: string, kind: CaseKind, caller_id: string): string =>
  `${tenant_id}-${kind.replaceAll('_', '-')}-${derivedId(tenant_id, kind, caller_id)}`;

export interface NewCase extends Pick<CaseRow, 'kind' | 'location_id' | 'opened_by' | 'request' | 'state'> {
  caller_id: string;
  opened_by_agent?: boolean;
  summary: string;
}

/**
 * Opens the case, or finds it if the same request opened it before. `admit` runs only the first time: it may fill in
 * the case, or throw to refuse it, and then nothing is stored.
 */
export const openCase = (trx: Db, tenant: Tenant, newCase: NewCase, admit?: Admit): Promise<Recorded> =>
  openAndEnter(trx, tenant, newCase, admit, async (_scope, opened) => opened);

type Admit = (scope: CaseScope) => Promise<void>;

/** As `openCase`, and then does `work` under the same lock. */
export async function openAndEnter<Result>(
  trx: Db,
  tenant: Tenant,
  { caller_id, summary, ...fields }: NewCase,
  admit: Admit | undefined,
  work: (scope: CaseScope, opened: Recorded) => Promise<Result>,
): Promise<Result> {
  const id = caseIdFor(tenant.id, fields.kind, caller_id);
  const state = {
    customer_notified: false,
    notification_channel: null,
    notified_at: null,
    closed_at: null,
    ...fields.state,
  };
  await writeBehind(
    trx('cases')
      .insert({
        ...fields,
        id,
        state,
        tenant_id: tenant.id,
        policy_version: tenant.policy_version,
        opened_at: new Date(),
      })
      .onConflict('id')
      .ignore(),
  );

  return enterCase(trx, id, async (scope) => {
    const actor = fields.opened_by === null ? 'system' : `staff:${fields.opened_by}`;
    const through = fields.opened_by_agent ? ' (through MCP)' : '';
    const opened = await applyEvent(
      scope,
      { action: 'case.opened', key: 'opened', type: 'opened', actor, body: fields.request },
      async () => {
        await admit?.(scope);
        return summary + through;
      },
    );
    return work(scope, opened);
  });
}

/** What a case's workflow is started with. */
export const caseStartOf = ({ id, tenant_id, kind, location_id, last_seq }: CaseRow): CaseStart => ({
  case_id: id,
  tenant_id,
  kind,
  location_id,
  seq: last_seq,
});
