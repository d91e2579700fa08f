import type { Services } from '../../../clients/services.ts';
import { signalRecorded } from '../../../clients/temporal/dispatch.ts';
import type { Page, PageQuery } from '../../../policy/contracts/common.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import type {
  ConversationRequest,
  ConversationState,
  QueuedHandoff,
  SpecialistAction,
} from '../../../policy/conversations/contracts.ts';
import { notFound } from '../../../policy/refusal.ts';
import { requireMayWork } from '../../../policy/staff/permissions.ts';
import { recordEvent } from '../../core/cases/events.ts';
import { requireCase } from '../../core/cases/queries.ts';
import { audit, withCase } from '../../core/cases/scope.ts';
import { staffActor } from '../../core/tenants/audit.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { hashOf } from '../../files/hashes.ts';
import { summariseCase } from '../../services/cases/views.ts';
import { listHandoffs } from './queries.ts';
import { insertConversationCase } from './record/incoming.ts';
import { actAsSpecialist } from './record/specialist.ts';
import { talking } from './record/state.ts';

export async function openConversation(services: Services, staff: Staff, request: ConversationRequest) {
  requireMayWork(staff, 'conversation', [request.location_id ?? null]);
  const tenant = await loadTenant(services.db, staff.tenant_id);
  const recorded = await services.db.transaction((trx) =>
    insertConversationCase(trx, tenant, request, {
      opened_by: staff.id,
      opened_by_agent: staff.is_agent,
      channel: 'api',
    }),
  );
  return signalRecorded(services, recorded);
}

export async function actOnConversation(services: Services, staff: Staff, case_id: string, action: SpecialistAction) {
  const { kind, location_id } = await requireCase(services.db, staff.tenant_id, case_id);
  if (kind !== 'conversation') throw notFound('conversation');
  requireMayWork(staff, kind, [location_id]);
  const actor = staffActor(staff);
  const type = `specialist.${action.type}`;
  const recorded = await withCase(
    services.db,
    case_id,
    talking(async (talk) => {
      const event = { key: `event:${hashOf(action.event_id)}`, type, actor, body: action };
      const notice = await recordEvent(talk, event, async () => {
        await audit(talk, { action: type, actor, summary: await actAsSpecialist(talk, staff, action) });
      });
      return { case: talk.case, notice };
    }),
  );
  return signalRecorded(services, recorded);
}

export async function handoffQueue(services: Services, staff: Staff, query: PageQuery): Promise<Page<QueuedHandoff>> {
  const page = await listHandoffs(services.db, staff, query);
  const items = page.items.map((row) => {
    const { handoff, claimed_by } = row.state as unknown as ConversationState;
    return {
      case: summariseCase(services, row),
      packet: handoff?.ended_at === null ? handoff : null,
      claimed_by,
      waiting_seconds: Math.max(0, Math.round((Date.now() - (row.waiting_since ?? row.opened_at).getTime()) / 1000)),
    };
  });
  return { ...page, items };
}
