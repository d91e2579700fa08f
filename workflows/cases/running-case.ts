import {
  condition,
  makeContinueAsNewFunc,
  setCurrentDetails,
  setHandler,
  upsertSearchAttributes,
  workflowInfo,
} from '@temporalio/workflow';
import type { Alarm, CaseStart, EventNotice, Look } from '../../policy/case-protocol.ts';
import type { CaseStatus } from '../../policy/contracts/cases.ts';
import { deliver } from '../delivery/index.ts';
import { database } from '../shared/activities.ts';
import { sendOperations } from '../shop/index.ts';
import { CASE_WORKFLOWS, currentState, eventRecorded, SEARCH_ATTRIBUTES, type WorkflowState } from '../signals.ts';

/**
 * A case as its workflow sees it. Events take effect in Postgres when they are recorded, and a signal only says "look
 * again". A signal that is late, repeated or out of order therefore changes nothing.
 */
export class RunningCase {
  readonly id: string;
  private readonly start: CaseStart;
  private readonly state: WorkflowState;
  private listed_status: CaseStatus = 'running';

  constructor(start: CaseStart) {
    this.id = start.case_id;
    this.start = start;
    this.state = { status: 'running', waiting_for: null, next: null, latest_seq: start.seq, handled_seq: 0 };
    setHandler(eventRecorded, (notice) => this.hear(notice));
    setHandler(currentState, () => this.state);
  }

  hear(notice: Pick<EventNotice, 'seq'> | null): void {
    this.state.latest_seq = Math.max(this.state.latest_seq, notice?.seq ?? 0);
  }

  /**
   * Looks at the record after every event until `look` finds its result. `onAlarm` runs when the alarm that `look`
   * asked for goes off first. A wait that asks for none is put before staff once it is overdue.
   */
  async until<Result>(look: () => Promise<Look<Result>>, onAlarm?: (alarm: Alarm) => Promise<void>): Promise<Result> {
    for (;;) {
      const seen = this.state.latest_seq;
      const found = await look();
      if ('result' in found) return found.result;

      const { waiting_for } = found;
      const paused = await database.pauseCase(this.id, found, seen);
      await this.deliver(paused.to_deliver);
      if (paused.to_operate) await sendOperations(this.id);
      this.hear({ seq: paused.last_seq });
      await this.keepHistoryShort();
      if (this.state.latest_seq > seen) continue;

      const alarm = found.alarm ?? paused.overdue;
      const next = { summary: alarm.summary, at: new Date(alarm.at_ms).toISOString() };
      this.show({ status: 'waiting', waiting_for, next, handled_seq: seen });
      const wait_ms = Math.max(1, alarm.at_ms - Date.now());
      const woken = await condition(() => this.state.latest_seq > seen, wait_ms, { summary: alarm.summary });
      this.show({ status: 'running', waiting_for: null, next: null });
      if (woken) continue;
      await (found.alarm ? onAlarm?.(alarm) : database.chaseOverdueCase(this.id, waiting_for, alarm.number));
    }
  }

  /** Returns once the money has moved, the customer has been told and no event is left unhandled. */
  async close(): Promise<void> {
    do {
      const closed = await this.until(() => database.closeCase(this.id));
      // An event took the outcome back, as a revised export does, so the process has more to do.
      if (closed === 'reopened') return this.startAgain(CASE_WORKFLOWS[this.start.kind]?.type);
      const { last_seq, to_deliver } = closed;
      await this.deliver(to_deliver);
      this.hear({ seq: last_seq });
      this.show({ status: 'closed', handled_seq: last_seq });
    } while (this.state.latest_seq > this.state.handled_seq);
  }

  async keepHistoryShort(): Promise<void> {
    if (workflowInfo().continueAsNewSuggested) await this.startAgain();
  }

  /** Every step is stored, so a new run finds its way back to where the case stands. */
  private startAgain(workflowType = workflowInfo().workflowType): Promise<never> {
    return makeContinueAsNewFunc({ workflowType })({ ...this.start, seq: this.state.latest_seq });
  }

  private async deliver(message_ids: string[]): Promise<void> {
    await Promise.all(message_ids.map((message_id) => deliver({ case_id: this.id, message_id })));
  }

  private show(change: Partial<WorkflowState> & Pick<WorkflowState, 'status'>): void {
    const { status, waiting_for } = Object.assign(this.state, change);
    setCurrentDetails(waiting_for ? `Waiting for ${waiting_for}` : status);
    if (status !== this.listed_status) upsertSearchAttributes([{ key: SEARCH_ATTRIBUTES.status, value: status }]);
    this.listed_status = status;
  }
}
