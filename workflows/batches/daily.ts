import { defineSearchAttributeKey } from '@temporalio/common';
import { workflowInfo } from '@temporalio/workflow';
import type { ScheduledRun } from '../../policy/batches/protocol.ts';
import { coreProxies } from '../shared/activities.ts';

const { database } = coreProxies;

const SCHEDULED_FOR = defineSearchAttributeKey('TemporalScheduledStartTime', 'DATETIME');

/**
 * The body of every workflow that a Schedule starts. `work` gets the local date that the run is for, however late it
 * is. It is repeated only if it was cut short, and should start a case and not wait for it.
 */
export async function onceADay(run: ScheduledRun, work: (day: string) => Promise<void>): Promise<void> {
  const { typedSearchAttributes, startTime } = workflowInfo();
  const day = await database.dayToRun(run, (typedSearchAttributes.get(SCHEDULED_FOR) ?? startTime).getTime());
  if (day === null) return;
  await work(day);
  await database.markDayRun(run, day);
}
