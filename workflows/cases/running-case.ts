import {
  condition,
  defineSignal,
  makeContinueAsNewFunc,
  setHandler,
  upsertSearchAttributes,
  workflowInfo,
} from '@temporalio/workflow';
import type {
  Alarm,
  CaseResult,
  CaseStart,
  Checked,
  EventNotice,
  Paused,
  Waiting,
} from '../../policy/case-protocol.ts';
import type { CaseStatus } from '../../policy/contracts/cases.ts';
import { deliver, sendFromCase } from '../delivery/index.ts';
import { coreProxies } from '../shared/activities.ts';
import { signalCase } from '../shared/children.ts';
import { showStanding, tell } from '../shared/story.ts';
import { sendOperations } from '../shop/index.ts';
import { CASE_SIGNALS, currentState, SEARCH_ATTRIBUTES, type WorkflowState } from '../signals.ts';

const { database } = coreProxies;

/**
 * A case as its workflow sees it. Events take effect in Postgres when they are recorded, and a signal only says "look
 * again". A signal that is late, repeated or out of order therefore changes nothing.
 */
export class RunningCase {
  readonly id: string;
  private readonly start: CaseStart;
  private readonly state: WorkflowState;
  private told_seq = 0;
  private listed_status: CaseStatus = 'running';

  constructor(start: CaseStart) {
    this.id = start.case_id;
    this.start = start;
    this.state = { status: 'running', waiting_for: null, next: null, latest_seq: start.seq, handled_seq: 0 };
    for (const name of Object.keys(CASE_SIGNALS)) {
      setHandler(defineSignal<[EventNotice]>(name), ({ seq, actor, did = [] }) => {
        if (seq > this.told_seq) tell(did.map((line) => `${actor}: ${line}`));
        this.told_seq = Math.max(this.told_seq, seq);
        this.hear({ seq });
      });
    }
    setHandler(currentState, () => this.state);
  }

  hear(notice: Pick<EventNotice, 'seq'> | null): void {
    this.state.latest_seq = Math.max(this.state.latest_seq, notice?.seq ?? 0);
  }

  /**
   * Runs `check` after every event until it finds its result. `onAlarm` runs when the alarm that `check` asked for goes
   * off first. A wait that asks for none is put before staff once it is overdue.
   */
  async until<Result>(
    check: () => Promise<Checked<Result>>,
    onAlarm?: (alarm: Alarm) => Promise<void>,
  ): Promise<Result> {
    for (;;) {
      const heard_seq = this.state.latest_seq;
      const found = await check();
      if ('result' in found) return found.result;

      const paused = 'last_seq' in found ? found : await pauseSeparately(this.id, found, heard_seq);
      const { waiting_for, about, alarm, handled_seq } = paused;
      await this.deliver(paused.to_deliver);
      if (paused.to_send)
        await sendFromCase({ case_id: this.id, message_id: paused.to_send }, (notice) => this.hear(notice));
      await signalCase(paused.to_signal ?? null);
      if (paused.to_operate) await sendOperations(this.id);
      this.hear({ seq: paused.last_seq });
      await this.keepHistoryShort();
      if (this.state.latest_seq > handled_seq) continue;

      const summary = about ? `${about}. Next: ${alarm.summary}` : alarm.summary;
      this.show({
        status: 'waiting',
        waiting_for,
        next: { summary: alarm.summary, at: new Date(alarm.at_ms).toISOString() },
        handled_seq,
      });
      const wait_ms = Math.max(1, alarm.at_ms - Date.now());
      const woken = await condition(() => this.state.latest_seq > handled_seq, wait_ms, { summary });
      this.show({ status: 'running', waiting_for: null, next: null });
      if (woken) continue;
      await (paused.chases_staff ? database.chaseOverdueCase(this.id, waiting_for, alarm.number) : onAlarm?.(alarm));
    }
  }

  /** Returns once the money has moved, the customer has been told and no event is left unhandled. */
  async close(): Promise<CaseResult> {
    for (;;) {
      const closed = await this.until(() => database.closeCase(this.id));
      // An event took the outcome back, as a revised export does, so the process has more to do.
      if ('reopened_as' in closed) return this.startAgain(closed.reopened_as);
      const { last_seq, to_deliver, to_signal = null, ...result } = closed;
      await signalCase(to_signal);
      await this.deliver(to_deliver);
      this.hear({ seq: last_seq });
      this.show({ status: 'closed', handled_seq: last_seq });
      if (this.state.latest_seq <= last_seq) return result;
    }
  }

  async keepHistoryShort(): Promise<void> {
    if (workflowInfo().continueAsNewSuggested) await this.startAgain();
  }

  /** Every step is stored, so a new run finds its way back to where the case stands. */
  startAgain(workflowType = workflowInfo().workflowType): Promise<never> {
    return makeContinueAsNewFunc({ workflowType })({ ...this.start, seq: this.state.latest_seq });
  }

  private async deliver(message_ids: string[]): Promise<void> {
    await Promise.all(message_ids.map((message_id) => deliver({ case_id: this.id, message_id })));
  }

  private show(change: Partial<WorkflowState> & Pick<WorkflowState, 'status'>): void {
    const { status, waiting_for } = Object.assign(this.state, change);
    showStanding(waiting_for ? `Waiting for ${waiting_for}` : status);
    if (status !== this.listed_status) upsertSearchAttributes([{ key: SEARCH_ATTRIBUTES.status, value: status }]);
    this.listed_status = status;
  }
}

/** In a history of format 1, a check only says what the case waits for. */
async function pauseSeparately(case_id: string, waiting: Waiting, seen: number): Promise<Paused> {
  const { last_seq, to_deliver, to_operate, overdue } = await database.pauseCase(case_id, waiting, seen);
  return {
    ...waiting,
    alarm: waiting.alarm ?? overdue,
    chases_staff: !waiting.alarm,
    handled_seq: seen,
    last_seq,
    to_deliver,
    to_operate,
  };
}
