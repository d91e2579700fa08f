import type { EventNotice } from '../../../policy/case-protocol.ts';
import { ERASED } from '../../../policy/privacy/redact.ts';
import { conflict, ID_ALREADY_USED } from '../../../policy/refusal.ts';
import { after } from '../../../policy/time.ts';
import { type Db, writeBehind } from '../../db/database.ts';
import { hashOfBody } from '../../files/hashes.ts';
import type { CaseScope } from './scope.ts';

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

export interface EventRow {
  case_id: string;
  seq: number;
  key: string;
  type: string;
  actor: string;
  notice: EventNotice;
  body: object;
  body_hash: string;
  recorded_at: Date;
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
    const earlier = await trx<EventRow>('case_events').where({ case_id: aCase.id, key }).first('body_hash');
    if (earlier && [body_hash, ERASED].includes(earlier.body_hash)) return null;
    if (earlier) throw conflict(ID_ALREADY_USED);
  }
  await effect?.();

  const notice = { case_id: aCase.id, seq: ++aCase.last_seq, type, detail };
  await writeBehind(
    trx<EventRow>('case_events').insert({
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
  aCase.last_event_at = now;
  aCase.relay_at = after(now, RELAY_AFTER);
  if (aCase.status === 'waiting') aCase.status = 'running';
  return notice;
}

export async function latestNotice(db: Db, case_id: string): Promise<EventNotice | undefined> {
  return (await db<EventRow>('case_events').where({ case_id }).orderBy('seq', 'desc').first('notice'))?.notice;
}
