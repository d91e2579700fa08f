import type { EventNotice } from '../../../policy/case-protocol.ts';
import { ERASED } from '../../../policy/privacy/redact.ts';
import { conflict, ID_ALREADY_USED } from '../../../policy/refusal.ts';
import { after } from '../../../policy/time.ts';
import { type Db, writeBehind } from '../../db/database.ts';
import { hashOfBody } from '../../files/hashes.ts';
import { audit, type CaseRow, type CaseScope } from './scope.ts';
import { abridged } from './story.ts';

/** Whoever records an event signals it at once; the relay steps in only if it is still unhandled after this. */
const RELAY_AFTER = '2s';

export interface NewEvent {
  /** Permanent: an event is recorded once under its key, however late it is repeated. */
  key: string;
  type: string;
  actor?: string;
  body?: object;
  detail?: EventNotice['detail'];
}

declare module '../../db/rows.ts' {
  interface Holds {
    case_events: { notice: EventNotice };
  }
}

/**
 * Gives the event the case's next sequence number and applies `effect` with it. A repeat changes nothing and returns
 * null; the same key with another body is a conflict.
 */
export async function recordEvent(
  scope: CaseScope,
  { key, type, actor = 'system', body = {}, detail = {} }: NewEvent,
  effect?: () => Promise<void>,
): Promise<EventNotice | null> {
  const { trx, now, case: aCase } = scope;
  const body_hash = hashOfBody(body);
  if (aCase.last_seq > 0) {
    const earlier = await trx('case_events').where({ case_id: aCase.id, key }).first('body_hash');
    if (earlier && [body_hash, ERASED].includes(earlier.body_hash)) return null;
    if (earlier) throw conflict(ID_ALREADY_USED);
  }
  const told = scope.story.length;
  await effect?.();
  const did = abridged(scope.story.slice(told));
  const notice = { case_id: aCase.id, seq: ++aCase.last_seq, type, actor, detail, ...(did.length > 0 && { did }) };
  await writeBehind(
    trx('case_events').insert({
      case_id: aCase.id,
      seq: notice.seq,
      key,
      type,
      actor,
      notice,
      body,
      body_hash,
    }),
  );
  aCase.dormant = false;
  aCase.last_event_at = now;
  aCase.relay_at = after(now, RELAY_AFTER);
  if (aCase.status === 'waiting') aCase.status = 'running';
  return notice;
}

export async function latestNotice(db: Db, case_id: string): Promise<EventNotice | undefined> {
  return (await db('case_events').where({ case_id }).orderBy('seq', 'desc').first('notice'))?.notice;
}

/** A case as an event left it, and the notice to signal; null if the event was a repeat. */
export interface Recorded {
  case: CaseRow;
  notice: EventNotice | null;
}

/** As `recordEvent`. If `effect` returns words, they are the event's entry in the timeline. */
export async function applyEvent(
  scope: CaseScope,
  { action, ...event }: NewEvent & { action?: string },
  effect?: () => Promise<string | void>,
): Promise<Recorded> {
  const notice = await recordEvent(scope, event, async () => {
    const summary = await effect?.();
    if (summary)
      await audit(scope, { action: action ?? `event.${event.type}`, actor: event.actor ?? 'system', summary });
  });
  return { case: scope.case, notice };
}
