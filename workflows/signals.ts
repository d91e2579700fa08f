import { defineSearchAttributeKey } from '@temporalio/common';
import { defineQuery, defineSignal } from '@temporalio/workflow';
import { type CaseStart, type EventNotice, referenceOf } from '../policy/case-protocol.ts';
import type { CaseStatus, WaitingFor } from '../policy/contracts/cases.ts';
import { codeInWords } from '../policy/words.ts';

// All that a client needs to know about the workflows.

/** Each says that an event is on record. They differ only in what the history shows: the workflow reads the record. */
export const CASE_SIGNALS = {
  approvalDecided: ['decision', 'correction'],
  customerReplied: ['reply', 'photos'],
  paymentUpdated: ['payment', 'payment_link', 'paid_out', 'pay_another_way'],
  eventRecorded: [],
} as const satisfies Record<string, string[]>;

/** `eventRecorded` for any type of event that has no signal of its own. */
export const signalFor = ({ type }: EventNotice) =>
  defineSignal<[EventNotice]>(
    Object.entries<readonly string[]>(CASE_SIGNALS).find(([, types]) => types.includes(type))?.[0] ?? 'eventRecorded',
  );
/** To a message's delivery: a receipt, a new address or the message ahead of it has changed what to do next. */
export const messageChanged = defineSignal('messageChanged');
/** To a location's alarm clock: a dormant case is due sooner than it knew. */
export const alarmSet = defineSignal('alarmSet');
/** To a remedy's payment: a person has chosen to try a tender again. */
export const paymentChanged = defineSignal('paymentChanged');

export interface WorkflowState {
  status: CaseStatus;
  waiting_for: WaitingFor | null;
  /** The timer that is set, if any. */
  next: { summary: string; at: string } | null;
  latest_seq: number;
  handled_seq: number;
}
export const currentState = defineQuery<WorkflowState>('currentState');

export const SEARCH_ATTRIBUTES = {
  tenant: defineSearchAttributeKey('MakegoodTenant', 'KEYWORD'),
  kind: defineSearchAttributeKey('MakegoodKind', 'KEYWORD'),
  status: defineSearchAttributeKey('MakegoodStatus', 'KEYWORD'),
  location: defineSearchAttributeKey('MakegoodLocation', 'KEYWORD'),
};

/** Tills, chats and pickers never queue behind a batch. */
export interface TaskQueues {
  live: string;
  batch: string;
}
export const taskQueues = (prefix: string): TaskQueues => ({ live: `${prefix}-live`, batch: `${prefix}-batch` });

export const FOLLOW_UP_WORKFLOW = 'followUp';
export const DELIVERY_WORKFLOW = 'delivery';
export const WEBHOOK_WORKFLOW = 'webhookDelivery';
export const ALARM_CLOCK_WORKFLOW = 'alarmClock';
export const CREDIT_WORKFLOW = 'credit';

/** How a case's workflow is named and listed in Temporal Web, whoever starts it. */
export function caseStartOptions(start: CaseStart) {
  const { case_id, tenant_id, kind, location_id } = start;
  return {
    workflowId: case_id,
    args: [start],
    staticSummary: `${codeInWords(kind)} ${referenceOf(case_id)}`,
    typedSearchAttributes: [
      { key: SEARCH_ATTRIBUTES.tenant, value: tenant_id },
      { key: SEARCH_ATTRIBUTES.kind, value: kind },
      { key: SEARCH_ATTRIBUTES.status, value: 'running' },
      ...(location_id === null ? [] : [{ key: SEARCH_ATTRIBUTES.location, value: location_id }]),
    ],
  };
}
