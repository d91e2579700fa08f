import { z } from 'zod';
import { addDays } from '../../../../policy/batches/daily.ts';
import type { Selection } from '../../../../policy/batches/protocol.ts';
import {
  type ExportFile,
  exportFormat,
  type PlannedEntry,
  type SweepEntry,
  type SweepRequest,
  type SweepState,
  sweepState,
} from '../../../../policy/sweeps/contracts.ts';
import type { Tenant } from '../../../../policy/tenant.ts';
import { daysBetween, localDate } from '../../../../policy/time.ts';
import { endUnanswered } from '../../../core/approvals/requests.ts';
import { type Entry, readEntries, selectEntries } from '../../../core/batches/entries.ts';
import { approvalsOfCase } from '../../../core/cases/approval-rows.ts';
import { applyEvent, type Recorded } from '../../../core/cases/events.ts';
import { openCase } from '../../../core/cases/open.ts';
import { caseRecord } from '../../../core/cases/record.ts';
import { audit, type CaseScope, enterCase } from '../../../core/cases/scope.ts';
import { reopenCase } from '../../../core/outbox/conclude.ts';
import type { Db } from '../../../db/database.ts';
import { hashOf } from '../../../files/hashes.ts';

export const record = caseRecord(z.object({ location_id: z.string(), sweep_date: z.string() }), sweepState);
export const { requestOf, stateOf, updateState } = record;

/** Where and when, as messages name a sweep. */
export const aboutSweep = (scope: CaseScope) => ({
  location: scope.location_name ?? scope.case.location_id ?? '',
  date: { date: stateOf(scope).sweep_date },
});

/** The store's date. A sweep that was run for a day gone by moves on from that day. */
export function sweepToday(scope: Pick<CaseScope, 'case' | 'now' | 'time_zone'>): string {
  const { sweep_date, read_at } = stateOf(scope);
  const today = localDate(scope.now, scope.time_zone);
  const waited = daysBetween(localDate(new Date(read_at ?? scope.now), scope.time_zone), today);
  const moved_on = addDays(sweep_date, waited);
  return moved_on < today ? moved_on : today;
}

export const isOutdated = (scope: CaseScope, revision: number): boolean =>
  stateOf(scope).revision !== revision || stateOf(scope).next_file_id !== null;

const flatten = ({ entry_id, status, fields }: Entry<SweepEntry>): PlannedEntry => ({
  ...fields,
  entry_id,
  status,
});

export const sweepEntries = async (db: Db, case_id: string, selection?: Selection): Promise<PlannedEntry[]> =>
  (await readEntries<SweepEntry>(db, case_id, selection)).map(flatten);

interface SweepDay {
  location_id: string;
  sweep_date: string;
}

/** A location has one sweep for each date. Its plan is nobody's own request, so whoever sent the export may decide it. */
export function openSweep(trx: Db, tenant: Tenant, { location_id, sweep_date }: SweepDay): Promise<Recorded> {
  const state = {
    sweep_date,
    revision: 0,
    file_id: null,
    next_file_id: null,
    read_at: null,
    export_notes: [],
    out_of_scope: 0,
    model_is_out: false,
    plan: null,
    counts: {},
    out_of_stock_skus: [],
    labels: null,
  } satisfies SweepState;
  return openCase(trx, tenant, {
    kind: 'sweep',
    caller_id: `${location_id} ${sweep_date}`,
    location_id,
    opened_by: null,
    request: { location_id, sweep_date },
    state,
    summary: `Expiry sweep for ${sweep_date}`,
  });
}

export const presentExport = ({ file_id, date_order, format }: SweepState): ExportFile => ({
  ...format,
  file_id: file_id ?? '',
  date_order,
});

/** One that came while the present one was being worked on. */
export const nextExport = ({ next_file_id, next_date_order, next_format }: SweepState): ExportFile | null =>
  next_file_id === null ? null : { ...next_format, file_id: next_file_id, date_order: next_date_order };

/** The same file, read in another way, is another export. */
function identityOf(file: ExportFile): string {
  const format = exportFormat.parse(file);
  return [file.file_id, file.date_order, Object.keys(format).length > 0 && hashOf(format)].filter(Boolean).join(':');
}

/** A request that the sweep has had before changes nothing. Any other revises it, even after it has closed. */
export const receiveExport = (
  trx: Db,
  case_id: string,
  file: ExportFile & Pick<SweepRequest, 'request_id'>,
  staff_id: string | null,
): Promise<Recorded> =>
  enterCase(trx, case_id, async (scope) => {
    const actor = staff_id === null ? 'system' : `staff:${staff_id}`;
    const { file_id, date_order = null } = file;
    const key = ['export', identityOf(file), file.request_id].filter(Boolean).join(':');
    if (identityOf(nextExport(stateOf(scope)) ?? presentExport(stateOf(scope))) === identityOf(file))
      return { case: scope.case, notice: null };
    return applyEvent(scope, { key, type: 'export', actor }, async () => {
      const { revision } = stateOf(scope);
      const summary = revision === 0 ? 'Received the export' : 'Received a revised export';
      await audit(scope, { action: 'sweep.export', actor, summary, facts: { file_id, date_order } });
      for (const approval of await approvalsOfCase(trx, case_id)) await endUnanswered(scope, approval, 'superseded');
      // The revised plan proposes them again, if the goods are still there.
      await selectEntries(trx, case_id, { statuses: ['scheduled'] }).update({ status: 'expired' });
      // What else was approved from the export before is still to be carried out.
      if (revision > 0 && scope.case.outcome === null)
        return updateState(scope, {
          next_file_id: file_id,
          next_date_order: date_order,
          next_format: exportFormat.parse(file),
        });
      takeUpExport(scope, file);
      reopenCase(scope);
    });
  });

export function takeUpExport(scope: CaseScope, file: ExportFile): void {
  const { file_id, date_order = null } = file;
  const revision = stateOf(scope).revision + 1;
  updateState(scope, {
    revision,
    file_id,
    date_order,
    format: exportFormat.parse(file),
    next_format: {},
    next_file_id: null,
    next_date_order: null,
    plan: null,
  });
}
