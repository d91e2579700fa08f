import { randomBytes } from 'node:crypto';
import { KINDS } from '../../../policy/case-kinds.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { after } from '../../../policy/time.ts';
import type { MessageRow } from '../../connectors/capabilities/message.ts';
import type { Db } from '../../db/database.ts';
import type { CaseRow, CaseScope } from '../cases/scope.ts';
import { loadTenant } from '../tenants/policies.ts';
import type { MessageScope } from './scope.ts';

export interface LinkedCase {
  case: CaseRow;
  /** Under the policy in force, so that a shorter `link_ttl` also ends the links that are out there. */
  tenant: Tenant;
}

export const hasOneCustomer = ({ kind }: CaseRow): boolean => KINDS[kind].customers === 'one';

/** The token is in the fragment, which no browser sends to a server or a proxy. */
export const customerUrl = (public_url: string | undefined, row: CaseRow): string | null =>
  public_url && hasOneCustomer(row) ? `${public_url.replace(/\/$/, '')}/c#${row.link_token}` : null;

export async function caseOfLink(db: Db, link_token: string): Promise<LinkedCase | undefined> {
  const row = await db('cases').where({ link_token }).first();
  if (!row || !hasOneCustomer(row)) return undefined;
  const tenant = await loadTenant(db, row.tenant_id);
  const expired = row.closed_at !== null && after(row.closed_at, tenant.policy.customer_page.link_ttl) < new Date();
  return expired ? undefined : { case: row, tenant };
}

/** Whoever got the old link can no longer use it. */
export function replaceLink(scope: CaseScope): void {
  scope.case.link_token = randomBytes(16).toString('base64url');
}

export const isWithItsCustomer = ({ audience, own_recipient }: MessageRow): boolean =>
  audience === 'customer' && !own_recipient;

/** An address without TLS is a local one, or would give the token away. */
export const sendsLinks = (public_url: string | undefined): boolean => public_url?.startsWith('https:') ?? false;

/** The link for a message to carry. */
export function linkFor(scope: MessageScope, message: MessageRow, public_url: string | undefined): string | undefined {
  if (!('case' in scope) || !public_url) return undefined;
  if (message.audience === 'staff')
    return `${public_url.replace(/\/$/, '')}/cases/${encodeURIComponent(scope.case.id)}`;
  return (isWithItsCustomer(message) && sendsLinks(public_url) && customerUrl(public_url, scope.case)) || undefined;
}
