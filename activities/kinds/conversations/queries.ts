import { referenceOf } from '../../../policy/case-protocol.ts';
import type { Page, PageQuery } from '../../../policy/contracts/common.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import type { HandoffPacket, QueuedHandoff, SupportReport } from '../../../policy/conversations/contracts.ts';
import { readIntent } from '../../../policy/conversations/language/intent.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { boundOf, durationMs } from '../../../policy/time.ts';
import { type CommandContext, summariseCase } from '../../core/cases/commands.ts';
import type { CustomerPart } from '../../core/cases/kind.ts';
import { casesById } from '../../core/cases/queries.ts';
import type { CaseRow } from '../../core/cases/scope.ts';
import { remediesOfFamily } from '../../core/ledger/remedies.ts';
import { type Db, readPage, rowsOf } from '../../db/database.ts';
import { requestOf, stateOf } from './record/state.ts';

export function handoffsSeenBy(db: Db, staff: Staff) {
  const query = db('cases').where({ tenant_id: staff.tenant_id, kind: 'conversation', waiting_for: 'specialist' });
  void query.whereIn('status', ['running', 'waiting']).whereNull('outcome');
  if (staff.location_ids) void query.whereRaw('(location_id is null or location_id = any(?))', [staff.location_ids]);
  return query;
}

export async function measureSupport(
  db: Db,
  { id: tenant_id, policy }: Tenant,
  { from = '1970-01-01', to = '2199-12-31' }: { from?: string; to?: string },
  location_ids: string[] | null = null,
): Promise<SupportReport> {
  const [report] = await rowsOf<SupportReport>(
    db,
    `with contacts as (
       select state, outcome, outcome is not null as ended, outcome like 'resolved%' as resolved,
              exists (select from cases later
                       where (later.tenant_id, later.customer_id, later.kind) = (c.tenant_id, c.customer_id, c.kind)
                         and later.position > c.position
                         and later.opened_at <= c.opened_at + make_interval(secs => :repeat_seconds)
                         and coalesce(later.order_id = c.order_id, true)) as came_back
         from cases c
        where tenant_id = :tenant_id and kind = 'conversation' and opened_at between :from and :to
          and (cast(:location_ids as text[]) is null or location_id = any(:location_ids)))
     select count(*) as conversations,
            count(*) filter (where ended) as ended,
            count(*) filter (where outcome = 'abandoned') as abandoned,
            count(state ->> 'handoff') as handed_off,
            round(avg((outcome is not distinct from 'resolved')::int) filter (where ended or state ->> 'handoff' is not null), 4)
              as self_served_share,
            round(avg((resolved and not came_back)::int) filter (where ended), 4) as first_contact_resolution,
            round(avg((state ->> 'handle_seconds')::numeric) filter (where ended), 1) as mean_handle_seconds,
            round(avg((state ->> 'specialist_wait_seconds')::numeric), 1) as mean_specialist_wait_seconds,
            round(sum(coalesce((state ->> 'turns_from_record')::numeric, 0)) / nullif(sum((state ->> 'turns')::int), 0), 4) as turns_from_record_share,
            count(state ->> 'rating') as ratings,
            round(avg((state ->> 'rating')::numeric), 2) as mean_rating
       from contacts`,
    {
      tenant_id,
      location_ids,
      from: boundOf(from, policy.time_zone, 'start'),
      to: boundOf(to, policy.time_zone, 'end'),
      repeat_seconds: durationMs(policy.conversations.repeat_contact_within) / 1000,
    },
  );
  if (!report) throw new Error('The report has no row');
  return report;
}

const isRequest = ({ from, text }: HandoffPacket['transcript'][number]) =>
  from === 'customer' && !['other', 'human'].includes(readIntent(text).intent);

export async function handoffQueue(
  context: CommandContext,
  staff: Staff,
  query: PageQuery,
): Promise<Page<QueuedHandoff>> {
  const page = await readPage<CaseRow>(handoffsSeenBy(context.db, staff), query, 'asc');
  const customers = context
    .db('customers')
    .where({ tenant_id: staff.tenant_id })
    .whereIn(
      'id',
      page.items.flatMap((row) => row.customer_id ?? []),
    );
  const names = new Map((await customers.select('id', 'name')).map(({ id, name }) => [id, name]));
  const items = page.items.map((row) => {
    const { handoff, claimed_by } = stateOf({ case: row });
    return {
      case: summariseCase(context, row),
      packet: handoff?.ended_at === null ? handoff : null,
      customer_name: names.get(row.customer_id ?? '') ?? null,
      request: handoff?.transcript.findLast(isRequest)?.text ?? requestOf({ case: row }).text,
      claimed_by,
      waiting_seconds: Math.max(0, Math.round((Date.now() - (row.waiting_since ?? row.opened_at).getTime()) / 1000)),
    };
  });
  return { ...page, items };
}

/** It leaves out the label of a return that was called off: whoever used it would get nothing for their goods. */
export async function viewChatForCustomer(db: Db, row: CaseRow): Promise<CustomerPart> {
  const { labels, reply, rating, shown_return_ids = [] } = stateOf({ case: row });
  const remedies = labels.length === 0 ? [] : await remediesOfFamily(db, row);
  const documents = labels.flatMap(({ file_id: id, order_id, items, drop_off_by }) => {
    const own = remedies.filter(
      (remedy) =>
        remedy.order_id === order_id && remedy.claim.lines.some(({ sku }) => items.some((item) => item.sku === sku)),
    );
    const called_off = own.length > 0 && own.every(({ status }) => status === 'released');
    return called_off ? [] : { id, kind: 'label' as const, drop_off_by };
  });
  const opened = [...(await casesById(db, row.tenant_id, [...row.child_ids, ...shown_return_ids])).values()];
  const returns = opened.map(({ id, link_token: token }) => ({ reference: referenceOf(id), token }));
  const last = await db('messages')
    .where({ case_id: row.id, audience: 'customer', copy_of: null })
    .orderBy('position', 'desc')
    .first('position', 'choices');
  const quick_replies =
    last?.choices.length && row.outcome === null ? { question_id: String(last.position), labels: last.choices } : null;
  return { documents, returns, quick_replies, asks_rating: Boolean(reply?.asks_rating) && rating === null };
}
