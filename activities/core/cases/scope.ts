import type { CaseKind, CaseOutcome } from '../../../policy/case-kinds.ts';
import type { Attention, CaseStatus, Contact, WaitingFor } from '../../../policy/contracts/cases.ts';
import { notFound } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { policyAt } from '../../../policy/versions/at-location.ts';
import { type Db, writeBehind } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import { appendAudit, type AuditEntry } from '../tenants/audit.ts';
import { policyByHash } from '../tenants/policies.ts';
import { publishCaseChanges } from './publish.ts';
import { addToStory } from './story.ts';

declare module '../../db/rows.ts' {
  interface Holds {
    cases: {
      kind: CaseKind;
      contact: Contact;
      state: Record<string, unknown>;
      status: CaseStatus;
      waiting_for: WaitingFor;
      outcome: CaseOutcome;
      attention: Attention[];
    };
  }
}

export type CaseRow = Row<'cases'>;

/** One transaction that holds one case's lock. Locks are always taken in this order: parent, case, order, anything else. */
export interface CaseScope {
  trx: Db;
  /** Assign to its fields; they are saved when the transaction ends. */
  case: CaseRow;
  /** Under the policy version that the case pinned, with its location's overrides. */
  tenant: Tenant;
  time_zone: string;
  location_name?: string | null;
  now: Date;
  /** Without any, `publish` costs no query. */
  has_webhooks?: boolean;
  /** What has been done in it so far, in words. */
  story: string[];
}

export const withCase = <Result>(
  db: Db,
  case_id: string,
  work: (scope: CaseScope) => Promise<Result>,
): Promise<Result> => db.transaction((trx) => enterCase(trx, case_id, work));

type LockedCase = CaseRow & {
  demo: boolean;
  has_webhooks: boolean;
  hash: string;
  time_zone: string | null;
  location_name: string | null;
};

export const lockCase = (trx: Db, case_id: string): PromiseLike<{ rows: LockedCase[] }> =>
  trx.raw(
    `select cases.*, tenants.demo, tenants.has_webhooks, policies.hash, locations.time_zone, locations.name as location_name
       from cases
       join tenants on tenants.id = cases.tenant_id
       join policies on (policies.tenant_id, policies.version) = (cases.tenant_id, cases.policy_version)
       left join locations on (locations.tenant_id, locations.id) = (cases.tenant_id, cases.location_id)
      where cases.id = ?
        and (cases.parent_id is null or exists (select from cases parent where parent.id = cases.parent_id for no key update))
        for no key update of cases`,
    [case_id],
  );

/** As `withCase`, inside a transaction that is already open. */
export const enterCase = async <Result>(
  trx: Db,
  case_id: string,
  work: (scope: CaseScope) => Promise<Result>,
): Promise<Result> => workOnCase(trx, await lockCase(trx, case_id), work);

/** The rest of `enterCase`, for a caller who sent more along with `lockCase`. */
export async function workOnCase<Result>(
  trx: Db,
  { rows: [found] }: { rows: LockedCase[] },
  work: (scope: CaseScope) => Promise<Result>,
): Promise<Result> {
  if (!found) throw notFound('case');

  const { demo, has_webhooks, hash, time_zone, location_name, ...stored } = found;
  const policy = policyAt(await policyByHash(trx, stored.tenant_id, hash), stored.location_id);
  const scope: CaseScope = {
    trx,
    case: { ...stored },
    tenant: { id: stored.tenant_id, demo, policy, policy_version: stored.policy_version },
    time_zone: time_zone ?? policy.time_zone,
    location_name,
    now: new Date(),
    has_webhooks,
    story: [],
  };
  const result = await work(scope);
  await publishCaseChanges(scope, stored);

  const changes = Object.entries(scope.case).filter(([column, value]) => value !== stored[column as keyof CaseRow]);
  if (changes.length > 0) await writeBehind(trx('cases').where({ id: stored.id }).update(Object.fromEntries(changes)));
  addToStory(scope.story);
  return result;
}

export function audit(
  { trx, now, story, case: { tenant_id, id, policy_version } }: CaseScope,
  entry: AuditEntry,
): Promise<void> {
  story.push(entry.summary);
  return appendAudit(trx, { tenant_id, case_id: id, policy_version, at: now }, entry);
}

/** If `work` throws, it leaves no trace in the database or the scope. */
export async function allOrNothing<Scope extends CaseScope, Result>(
  scope: Scope,
  work: (scope: Scope) => Promise<Result>,
): Promise<Result> {
  const copy = { ...scope, case: { ...scope.case }, story: [] };
  const result = await scope.trx.transaction((trx) => work({ ...copy, trx }));
  Object.assign(scope.case, copy.case);
  scope.story.push(...copy.story);
  return result;
}

/** What a message or a task that belongs to no case is made in. */
export type TenantScope = Pick<CaseScope, 'trx' | 'tenant' | 'time_zone' | 'now'>;

/** Ids of a case's approvals, remedies and messages count up under its lock: `<case>-remedy-1`. */
export async function nextId(scope: CaseScope, table: string, noun: string): Promise<string> {
  const {
    trx,
    case: { id: case_id },
  } = scope;
  // What a case has handed to a child keeps its id.
  const own =
    scope.case.child_ids.length === 0
      ? trx(table).where({ case_id })
      : trx(table).whereIn('case_id', familyOf(scope.case)).whereRaw('starts_with(id, ?)', [case_id]);
  const last = await own.orderBy('position', 'desc').first<{ id: string } | undefined>('id');
  return `${case_id}-${noun}-${Number(last?.id.split('-').at(-1) ?? 0) + 1}`;
}

/** The case and those that it reports on. */
export const familyOf = ({ id, child_ids }: CaseRow): string[] => [id, ...child_ids];
