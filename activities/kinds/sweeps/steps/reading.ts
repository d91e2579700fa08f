import { z } from 'zod';
import type { PageRef, ScheduledRun } from '../../../../policy/batches/protocol.ts';
import type { CaseOutcome } from '../../../../policy/case-kinds.ts';
import type { CaseStart } from '../../../../policy/case-protocol.ts';
import { type Phrase, phrase } from '../../../../policy/messages/render.ts';
import { Refusal } from '../../../../policy/refusal.ts';
import { assess, ladderFacts, unassessed } from '../../../../policy/sweeps/assess.ts';
import type { ExportFile, ExportLine, SweepEntry } from '../../../../policy/sweeps/contracts.ts';
import { batchKey, markRepeats, scopeOf } from '../../../../policy/sweeps/lines.ts';
import { describeSweepDate } from '../../../../policy/sweeps/plan.ts';
import { withQueuedCover } from '../../../../policy/sweeps/queue.ts';
import { before, localDate } from '../../../../policy/time.ts';
import { addEntries, type NewEntry, selectEntries } from '../../../core/batches/entries.ts';
import { forgetUnapplied, keepDecisions, type KeptDecision } from '../../../core/cases/decisions.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { caseStartOf } from '../../../core/cases/open.ts';
import { runRuleOnEach } from '../../../core/cases/rules.ts';
import { type CaseScope, enterCase } from '../../../core/cases/scope.ts';
import { concludeCase } from '../../../core/outbox/conclude.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import { reportProgress } from '../../../core/steps/heartbeat.ts';
import { pageStep } from '../../../core/steps/pages.ts';
import { step, storedResult, whileUnderway } from '../../../core/steps/step.ts';
import { loadTenant } from '../../../core/tenants/policies.ts';
import { derivedId } from '../../../files/hashes.ts';
import { batchRecords } from '../record/actions.ts';
import { shelfDecision } from '../record/decisions.ts';
import { findBatchExport, linesOf, openExport } from '../record/exports.ts';
import { noteWhatIsLeft } from '../record/markdowns.ts';
import {
  aboutSweep,
  openSweep,
  presentExport,
  receiveExport,
  stateOf,
  sweepToday,
  updateState,
} from '../record/state.ts';

export function readingActivities(dependencies: Dependencies) {
  const { db } = dependencies;
  return {
    /** Opens the day's sweep on the location's batch export. One that was already asked for is left as it is. */
    openScheduledSweep: ({ tenant_id, location_id }: ScheduledRun, sweep_date: string): Promise<CaseStart | null> =>
      db.transaction(async (trx) => {
        const opened = await openSweep(trx, await loadTenant(trx, tenant_id), { location_id, sweep_date });
        if (!opened.notice) return null;
        const file = await enterCase(trx, opened.case.id, freshExport);
        const { case: aCase } = file ? await receiveExport(trx, opened.case.id, file, null) : opened;
        return caseStartOf(aCase);
      }),

    sweepRevision: (case_id: string): Promise<number> =>
      whileUnderway(db, case_id, async (scope) => stateOf(scope).revision),

    /** Makes each line of the export an entry, in place of the last export's. False if the file cannot be read. */
    async readExport(case_id: string, revision: number): Promise<boolean> {
      const name = `read export ${revision}`;
      const { done, file, ...where } = await whileUnderway(db, case_id, async (scope) => ({
        done: await storedResult(scope, name, z.boolean()),
        file: presentExport(stateOf(scope)),
        tenant: scope.tenant,
        time_zone: scope.time_zone,
      }));
      if (done) return done.result === true;

      const read = await openExport(db, where, file)
        .then(async (table) => ({ notes: table.notes, lines: await linesOf(table) }))
        .catch((error: unknown) => (error instanceof Refusal ? error : Promise.reject(error)));

      reportProgress(`Read ${read instanceof Refusal ? 0 : read.lines.length} lines`);
      return step(db, case_id, name, z.boolean(), async (scope) => {
        if (read instanceof Refusal) {
          const alert = phrase('sweep_export_unreadable', { ...aboutSweep(scope), cause: read.message });
          await tellStaff(scope, alert, { role: 'supervisor' });
          updateState(scope, { export_notes: [read.message] });
          return false;
        }
        const { sweep_date } = stateOf(scope);
        const all = markRepeats(read.lines);
        await noteWhatIsLeft(scope, all, sweep_date);
        const lines = await withProductsDateKinds(scope, all.filter(scopeOf(scope.tenant.policy.sweep.categories)));
        await forgetUnapplied(scope, 'shelf');
        await selectEntries(scope.trx, case_id).delete();
        await addEntries(scope, entriesOf(withQueuedCover(lines, sweep_date), sweep_date));
        updateState(scope, {
          read_at: scope.now.toISOString(),
          line_count: lines.length,
          model_is_out: false,
          export_notes: [...read.notes, ...describeSweepDate(sweep_date, localDate(scope.now, scope.time_zone))],
          out_of_scope: read.lines.length - lines.length,
        });
        return true;
      });
    },

    assessLines: (page: PageRef) =>
      pageStep<SweepEntry>(dependencies, page, async (scope, entries) => {
        const lines = entries.map(({ fields }) => fields);
        const recordOf = await batchRecords(scope, lines);
        const facts = lines.map(ladderFacts);
        const asked = facts.filter((each) => each !== null);
        const answers = (await runRuleOnEach(scope, 'markdown_ladder', asked)).values();
        const given = { sweep_date: stateOf(scope).sweep_date, today: sweepToday(scope), policy: scope.tenant.policy };
        const decisions: KeptDecision[] = [];
        const changes = entries.map(({ entry_id, fields }, index) => {
          const [ladder, record] = [facts[index] ? (answers.next().value ?? null) : null, recordOf(fields)];
          const assessment = assess(fields, { ...given, record, ladder });
          if (ladder && assessment.status !== 'applied')
            decisions.push(shelfDecision(scope, { entry_id, fields }, record, assessment));
          return { entry_id, ...assessment };
        });
        await keepDecisions(scope, ...decisions);
        return changes;
      }),
  };
}

async function withProductsDateKinds({ trx, tenant }: CaseScope, lines: ExportLine[]): Promise<ExportLine[]> {
  const best_before = new Set(
    await trx('products').where({ tenant_id: tenant.id, date_kind: 'best_before' }).pluck('sku'),
  );
  return lines.map((line) =>
    !line.date_kind && best_before.has(line.sku ?? '') ? { ...line, date_kind: 'best_before' } : line,
  );
}

/** A batch keeps its entry's id from one export to the next. */
function entriesOf(lines: ExportLine[], sweep_date: string): NewEntry<SweepEntry>[] {
  const seen = new Map<string, number>();
  return lines.map((line) => {
    const key = batchKey(line);
    seen.set(key, (seen.get(key) ?? 0) + 1);
    const entry_id = derivedId(key, String(seen.get(key)));
    return { entry_id, status: 'pending', fields: unassessed(line, sweep_date) };
  });
}

/** Without one, the manager is alerted and the sweep ends, until someone sends an export for its date. */
async function freshExport(scope: CaseScope): Promise<ExportFile | null> {
  const { trx, tenant, now, case: aCase } = scope;
  async function giveUp(outcome: CaseOutcome, alert: Phrase): Promise<null> {
    await tellStaff(scope, alert, { role: 'supervisor' });
    await concludeCase(scope, outcome, null);
    return null;
  }

  const found = await findBatchExport(trx, tenant.id, aCase.location_id ?? '');
  if (!found) return giveUp('export_missing', phrase('sweep_export_missing', aboutSweep(scope)));

  const swept_before: unknown = await trx('cases')
    .where({ tenant_id: tenant.id, kind: 'sweep', location_id: aCase.location_id })
    .whereRaw("state ->> 'file_id' = ? and state ->> 'sweep_date' < ?", [found.file_id, stateOf(scope).sweep_date])
    .first('id');
  if (!swept_before && found.set_at > before(now, tenant.policy.sweep.export_max_age)) return found;
  const since = { at: found.set_at.toISOString() };
  return giveUp('export_stale', phrase('sweep_export_stale', { ...aboutSweep(scope), since }));
}
