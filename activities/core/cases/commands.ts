import type { Logger } from 'pino';
import { referenceOf } from '../../../policy/case-protocol.ts';
import type { CaseSummary } from '../../../policy/contracts/cases.ts';
import type { MessageRow } from '../../connectors/capabilities/message.ts';
import type { Connectors } from '../../connectors/index.ts';
import type { Db } from '../../db/database.ts';
import { alarmClockId, type Place, placeOf } from './dormant.ts';
import type { Recorded } from './events.ts';
import { type CaseRow, type CaseScope, withCase } from './scope.ts';

/** What a client gives a command. The second half of "record, then signal" is the client's, since it knows Temporal. */
export interface CommandContext {
  db: Db;
  log: Logger;
  connectors: Connectors;
  /** Call these once the record is committed. Nobody waits for them: the relay makes up for one that fails. Returns the case's id. */
  signal(recorded: Recorded): string;
  deliver(message: Pick<MessageRow, 'id' | 'case_id' | 'tenant_id'>): void;
  /** After `setAlarm` has set the location's clock earlier. */
  signalAlarm(place: Place): void;
  /** Gives each of the case's open payments a workflow, and has those that have one look again. */
  wakePayments(aCase: CaseRow): Promise<void>;
  /** A workflow's page in Temporal Web. */
  temporalUrl(workflow_id: string): string;
}

/** Records an event in one transaction, and signals it. Returns the case's id. */
export const commandCase = async (
  context: CommandContext,
  case_id: string,
  work: (scope: CaseScope) => Promise<Recorded>,
): Promise<string> => context.signal(await withCase(context.db, case_id, work));

export function summariseCase(context: CommandContext, row: CaseRow): CaseSummary {
  const { id, kind, status, outcome, order_id, customer_id, location_id, attention, policy_version, state } = row;
  return {
    id,
    reference: referenceOf(id),
    kind,
    status,
    waiting_for: status === 'waiting' ? row.waiting_for : null,
    outcome,
    order_id,
    customer_id,
    location_id,
    attention,
    policy_version,
    opened_at: row.opened_at.toISOString(),
    state,
    temporal_url: context.temporalUrl(row.dormant && row.waiting_since ? alarmClockId(placeOf(row)) : id),
  };
}
