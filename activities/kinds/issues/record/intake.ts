import type { Order } from '../../../../policy/contracts/retail.ts';
import type { IssueRequest } from '../../../../policy/issues/contracts.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { ERASED } from '../../../../policy/privacy/redact.ts';
import { conflict } from '../../../../policy/refusal.ts';
import type { TenantScope } from '../../../core/cases/scope.ts';
import { tellCustomerWithoutCase } from '../../../core/outbox/queue.ts';
import { derivedId, hashOf } from '../../../files/hashes.ts';
import { accountOfIssue, reportIfHarm, screenForHarm } from '../../safety/commands.ts';
import { addressing } from './answers.ts';
import { getIssue, type IssueRow, updateIssue } from './rows.ts';

type Scope = TenantScope;

export const entryIdFor = (tenant_id: string, issue_id: string): string => derivedId(tenant_id, 'issue', issue_id);

/**
 * Stores the issue and queues its acknowledgement, once however often it comes: of two that race, the second waits for
 * the first's insert. `queued` is the message for the caller to signal.
 */
export async function receiveIssue(
  scope: Scope,
  order: Order,
  { issue_id, customer_text, ...request }: IssueRequest,
  more: Partial<Pick<IssueRow, 'contact' | 'english'>> = {},
): Promise<{ issue: IssueRow; queued: string | null }> {
  const { trx, tenant, now } = scope;
  const body = {
    order_id: order.id,
    customer_text,
    photo_file_ids: request.photo_file_ids ?? [],
    channel: request.channel?.toLowerCase() ?? null,
    language: request.language ?? null,
  };
  const [entry_id, body_hash] = [entryIdFor(tenant.id, issue_id), hashOf(body)];
  const [issue] = await trx('issues')
    .insert({
      ...body,
      ...more,
      tenant_id: tenant.id,
      id: issue_id,
      entry_id,
      body_hash,
      location_id: order.location_id,
      customer_id: order.customer_id ?? null,
      received_at: now,
    })
    .onConflict()
    .ignore()
    .returning('*');
  if (issue) {
    const is_safety = await screenForHarm(scope, accountOfIssue(issue), { answered: issue.channel !== 'api' });
    if (is_safety) await updateIssue(trx, issue, { type: 'SAFETY' });
    return { issue, queued: await acknowledge(scope, issue) };
  }

  const earlier = await getIssue(trx, entry_id);
  if (![body_hash, ERASED].includes(earlier.body_hash))
    throw conflict('This issue_id was already used with a different body');
  return { issue: earlier, queued: null };
}

/** A complaint that cannot be stored, as for a mistyped order number, may still tell of harm. */
export async function screenRefused(
  scope: Pick<Scope, 'trx' | 'tenant'>,
  { issue_id, order_id, customer_text }: IssueRequest,
): Promise<void> {
  await reportIfHarm(scope, {
    source: 'issue',
    source_id: entryIdFor(scope.tenant.id, issue_id),
    text: `${customer_text}\n(Complaint ${issue_id} could not be stored. It gave order ${order_id}.)`,
    order_id: null,
    customer_id: null,
    location_id: null,
    contact: null,
  });
}

/** On the `api` channel, the reply to the request is the acknowledgement. */
async function acknowledge(scope: Scope, issue: IssueRow): Promise<string | null> {
  const { to, ...options } = await addressing(scope, issue);
  if (options.channel === 'api' || !(to.phone || to.email)) return null;
  const urgent = issue.type === 'SAFETY';
  const news = urgent ? phrase('safety_received', {}) : phrase('issue_received', { order: issue.order_id });
  const acknowledgement_id = await tellCustomerWithoutCase({ ...scope, key: `issue ${issue.entry_id}` }, to, news, {
    ...options,
    urgent,
  });
  await updateIssue(scope.trx, issue, { acknowledgement_id });
  return acknowledgement_id;
}
