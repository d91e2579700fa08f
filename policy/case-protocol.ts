import type { CaseKind, CaseOutcome } from './case-kinds.ts';
import type { WaitingFor } from './contracts/cases.ts';

// What clients, workflows and activities say to each other about a case. All of it enters Temporal's history, so it
// holds ids, amounts and decisions, and never anything personal.

export interface CaseStart {
  case_id: string;
  tenant_id: string;
  kind: CaseKind;
  location_id: string | null;
  /** The last event recorded when the workflow was started. */
  seq: number;
}

/** Says that an event has been recorded. The event itself is in Postgres, and so is every one before it. */
export interface EventNotice {
  case_id: string;
  seq: number;
  type: string;
  detail: Record<string, string | number | boolean>;
  /** `staff:<id>`, `customer`, `carrier` or `system`. */
  actor?: string;
  /** What it brought about, in words. */
  did?: string[];
}

/** A timer to set. `number` tells the step that it triggers from a repeat of an earlier one. */
export interface Alarm {
  at_ms: number;
  summary: string;
  number: number;
}

export interface Waiting {
  waiting_for: WaitingFor;
  /** For Temporal Web, such as "Over the cap: €180.00". */
  about?: string;
  /** A case of its own is at work, so it does not count as waiting. */
  busy?: boolean;
  alarm?: Alarm;
}

/** What a look at the record finds: the result that the case waits for, or why it must wait on. */
export type PollResult<Result> = { result: Result } | Waiting;

/** A wait that has been stored on its case, with what the workflow must set going first. */
export interface Paused extends Waiting {
  alarm: Alarm;
  /** The wait asked for no alarm, so this one tells staff that it is overdue. */
  chases_staff: boolean;
  handled_seq: number;
  /** Past `handled_seq` if there is more to look at, so that the case does not wait after all. */
  last_seq: number;
  /** Messages that need a delivery workflow. */
  to_deliver: string[];
  /** The one message that stands between the case and its close. The case makes the first try itself. */
  to_send?: string;
  /** Whether a connected system has operations to be sent. */
  to_operate: boolean;
  /** For the case that reports on this one. */
  to_signal?: EventNotice;
}

export type Checked<Result> = { result: Result } | Paused;

/** What a case's workflow returns. */
export interface CaseResult {
  outcome: CaseOutcome | null;
  paid_minor: number;
  currency: string;
}

/** An activity's result with what it did, in words. The fields of an object stand beside `did`, and other results under `returned`. */
export interface Told {
  did: string[];
  returned?: unknown;
}

/** What a step returns when it has asked a connected system. It is not stored, so the step runs again. */
export const UNCONFIRMED = 'unconfirmed';
export type Unconfirmed = typeof UNCONFIRMED;

/** The type of the failure with which a step refuses to run, because its case already has an outcome. */
export const CASE_CONCLUDED = 'CaseConcluded';

/** The short form of a case's id, for people to say and type. */
export const referenceOf = (case_id: string): string => case_id.slice(-8).toUpperCase();

/** A workflow's page in Temporal Web. */
export const workflowUrl = (temporal_ui: string, namespace: string, workflow_id: string): string =>
  `${temporal_ui.replace(/\/$/, '')}/namespaces/${namespace}/workflows/${encodeURIComponent(workflow_id)}`;

export const soonest = (...alarms: (Alarm | undefined)[]): Alarm | undefined =>
  alarms.filter((alarm) => alarm !== undefined).toSorted((a, b) => a.at_ms - b.at_ms)[0];
