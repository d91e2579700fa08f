import type { TimelineEntry } from '../../../policy/contracts/cases.ts';
import type { MessageRow } from '../../connectors/capabilities/message.ts';
import type { AuditRow } from '../../core/tenants/audit.ts';

type Step = Pick<AuditRow, 'at' | 'action' | 'actor' | 'summary'>;

/** `steps` come in the order in which they were stored, under the case's lock. That order counts for more than clocks. */
export function timelineOf(steps: Step[], messages: MessageRow[]): TimelineEntry[] {
  let latest = '';
  const entries = causesFirst(steps).map(({ at, action, actor, summary }) => {
    if (at.toISOString() > latest) latest = at.toISOString();
    return { at: latest, type: action, actor, summary };
  });
  return [...entries, ...messages.map(messageEntry)].toSorted((a, b) => a.at.localeCompare(b.at));
}

/** An event is stored after what it brought about, with the same time, because only then is its summary known. */
function causesFirst(steps: Step[]): Step[] {
  const ordered: Step[] = [];
  for (const step of steps) {
    const isEffect = (earlier: Step) => +earlier.at === +step.at && !isEvent(earlier);
    const place = isEvent(step) ? ordered.findLastIndex((earlier) => !isEffect(earlier)) + 1 : ordered.length;
    ordered.splice(place, 0, step);
  }
  return ordered;
}

const isEvent = ({ action }: Step) => action.startsWith('event.');

function messageEntry(message: MessageRow): TimelineEntry {
  const to =
    message.audience === 'staff'
      ? [message.recipient.role, message.recipient.location_id].filter(Boolean).join(' at ')
      : message.audience;
  const how = [message.status, message.transport].filter(Boolean).join(', ');
  return {
    at: message.created_at.toISOString(),
    type: `message.${message.audience}`,
    actor: 'system',
    status: message.status,
    summary: `To ${to} (${how}): ${message.text}`,
  };
}
