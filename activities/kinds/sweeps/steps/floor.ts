import { z } from 'zod';
import { type Checked, type PollResult, UNCONFIRMED, type Unconfirmed } from '../../../../policy/case-protocol.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import type { Labels, PlannedEntry } from '../../../../policy/sweeps/contracts.ts';
import { describeEntry, inParts, inWalkOrder } from '../../../../policy/sweeps/plan.ts';
import { isRemoval } from '../../../../policy/sweeps/removals.ts';
import { after } from '../../../../policy/time.ts';
import { rethrowIfOurs } from '../../../connectors/own-faults.ts';
import { changeEntries, countByStatus } from '../../../core/batches/entries.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import { hasUnconfirmed, isSending, tellShop } from '../../../core/shop/queue.ts';
import { refreshStock } from '../../../core/shop/stock.ts';
import { takerOf } from '../../../core/shop/systems.ts';
import { check } from '../../../core/steps/check.ts';
import { reportProgress } from '../../../core/steps/heartbeat.ts';
import { step, storedResult, whileUnderway } from '../../../core/steps/step.ts';
import { renderLabelSheet } from '../../../files/labels/sheet.ts';
import { renderZpl } from '../../../files/labels/zpl.ts';
import { availableAt } from '../record/actions.ts';
import { awaitsDecision } from '../record/left-out.ts';
import { markdownsToLabel } from '../record/markdowns.ts';
import { aboutSweep, stateOf, sweepEntries, sweepToday, updateState } from '../record/state.ts';
import { keepPullTask } from '../record/walk.ts';
import { fileWithSweep, walkListWorkbook } from './documents.ts';

const MOST_MESSAGES = 5;
/** The most that a crash can make the printer repeat. */
const LABELS_PER_JOB = 50;

const briefed = z.literal('more to come').nullable();

export function floorActivities(dependencies: Dependencies) {
  const { db, connectors, log } = dependencies;
  return {
    /**
     * Sends the floor its walk-list and the label sheet, for what this approval has had applied. With `pulls_ahead`,
     * the pulls get a list of their own if the markdowns will have to wait for a store system. With `fallen_due`, the
     * list is of the pulls that had to wait for midnight. Says whether the sweep has more to wait for.
     */
    async briefFloor(
      case_id: string,
      approval_id: string,
      { pulls_ahead = false, fallen_due = false } = {},
    ): Promise<z.infer<typeof briefed> | Unconfirmed> {
      const pulls_name = `brief floor on pulls ${approval_id}`;
      const name = pulls_ahead ? pulls_name : `brief floor ${fallen_due ? 'at midnight ' : ''}${approval_id}`;
      const { done, needless, pulls_sent, sending, unconfirmed, tenant, today } = await whileUnderway(
        db,
        case_id,
        async (scope) => ({
          done: await storedResult(scope, name, briefed),
          needless: pulls_ahead && !takerOf(scope, 'apply_markdown'),
          pulls_sent: await storedResult(scope, pulls_name),
          sending: await isSending(scope),
          unconfirmed: await hasUnconfirmed(scope),
          tenant: scope.tenant,
          today: sweepToday(scope),
        }),
      );
      if (done || needless) return done?.result ?? null;
      if (sending) return UNCONFIRMED;
      const { currency } = tenant.policy;
      const ended = await sweepEntries(db, case_id, { approval_id, statuses: ['applied', 'flagged'] });
      const entries = inWalkOrder(
        ended.filter(({ proposed_action, due_on }) =>
          fallen_due ? due_on : !pulls_sent || !isRemoval(proposed_action),
        ),
      );
      const applied = entries.filter(({ status }) => status === 'applied');
      // A connected system's figures say what is left only once it has taken the write-offs.
      if (!unconfirmed) await refreshStock(db, tenant, removedSkus(applied));
      const labels = await markdownsToLabel(db, case_id, today);
      const marked_down = applied.some(({ proposed_action }) => proposed_action === 'MARKDOWN');
      reportProgress(`Drawing ${labels.length} labels`);
      const sheet = marked_down && labels.length > 0 ? await renderLabelSheet(labels, currency, new Date()) : null;
      const listed = (lines: PlannedEntry[]) =>
        inParts(
          lines.map((entry) => describeEntry(entry, currency)),
          MOST_MESSAGES,
        );
      // Where the messages cannot hold it all, the pulls go first. The walk-list's screen has every line.
      const by_zone = listed(applied);
      const parts =
        by_zone.left_out === 0
          ? by_zone
          : listed(
              applied.toSorted((a, b) => Number(isRemoval(b.proposed_action)) - Number(isRemoval(a.proposed_action))),
            );
      const workbook = parts.left_out > 0 ? await walkListWorkbook(applied, currency) : null;

      reportProgress(`Briefing the floor on ${applied.length} lines`);
      return step(db, case_id, name, briefed, async (scope) => {
        const file_ids = workbook ? [await fileWithSweep(scope, name, 'walk-list', 'xlsx', workbook)] : [];
        if (sheet) {
          const file_id = await fileWithSweep(scope, name, 'labels', 'pdf', sheet);
          const earlier = stateOf(scope).labels ?? { sent_through: 0, off_since: null };
          updateState(scope, { labels: { ...earlier, file_id, count: labels.length, status: 'on_sheet' } });
          file_ids.push(file_id);
        }
        for (const [index, lines] of parts.texts.entries()) {
          const list = { ...aboutSweep(scope), lines, part: index + 1, parts: parts.texts.length };
          const last = list.part === list.parts;
          await tellStaff(scope, phrase('sweep_walk_list', list), { role: 'floor', file_ids: last ? file_ids : [] });
        }
        await keepPullTask(scope);
        await flagOutOfStock(scope, applied);
        await tellManager(
          scope,
          'sweep_not_applied',
          entries.flatMap((entry) =>
            entry.status === 'flagged' ? `${describeEntry(entry, currency)}. ${entry.reason}` : [],
          ),
        );
        const counts = await countByStatus(scope.trx, case_id);
        updateState(scope, { counts });
        return counts.proposed || counts.scheduled ? 'more to come' : null;
      });
    },

    /** Gives the location's printer the labels that it has not had. While it is off, a case that `waits` is paused. */
    async printLabels(case_id: string, { waits = true } = {}): Promise<Checked<null>> {
      const { printer, labels, currency, today } = await whileUnderway(db, case_id, async (scope) => ({
        printer: connectors.printer(scope.tenant.id, scope.case.location_id),
        labels: stateOf(scope).labels,
        currency: scope.tenant.policy.currency,
        today: sweepToday(scope),
      }));
      if (!printer || !labels || labels.status === 'given_up') return { result: null };

      const unsent = await markdownsToLabel(db, case_id, today, labels.sent_through);
      while (unsent.length > 0) {
        reportProgress(`${unsent.length} labels left to print`);
        const job = unsent.slice(0, LABELS_PER_JOB);
        try {
          await printer.print(renderZpl(job, currency));
        } catch (err) {
          rethrowIfOurs(err);
          log.warn({ err, case_id }, 'The label printer did not take a job');
          return check<null>(dependencies, case_id, async (scope) => {
            const found = await printerIsOff(scope, unsent.length);
            return waits ? found : { result: null };
          });
        }
        unsent.splice(0, job.length);
        await whileUnderway(db, case_id, async (scope) => {
          noteOnLabels(scope, { sent_through: job.at(-1)?.position, off_since: null });
          await audit(scope, { action: 'sweep.labels_sent', summary: `Labels sent to the printer: ${job.length}` });
        });
      }
      await whileUnderway(db, case_id, async (scope) => noteOnLabels(scope, { status: 'sent' }));
      return { result: null };
    },
  };
}

function noteOnLabels(scope: CaseScope, patch: Partial<Labels>): void {
  const { labels } = stateOf(scope);
  if (labels) updateState(scope, { labels: { ...labels, ...patch } });
}

async function printerIsOff(scope: CaseScope, count: number): Promise<PollResult<null>> {
  const { labels, next_file_id } = stateOf(scope);
  const { print_deadline, print_retry_every } = scope.tenant.policy.sweep;
  const about = { ...aboutSweep(scope), count };
  const file_ids = labels ? [labels.file_id] : [];
  const off_since = labels?.off_since ?? scope.now.toISOString();
  const deadline = after(new Date(off_since), print_deadline);

  if (scope.now >= deadline) {
    noteOnLabels(scope, { status: 'given_up', off_since: null });
    await tellStaff(scope, phrase('sweep_printer_given_up', about), { role: 'supervisor', file_ids });
    return { result: null };
  }
  if (!labels?.off_since) await tellStaff(scope, phrase('sweep_printer_off', about), { role: 'floor', file_ids });
  noteOnLabels(scope, { status: 'printer_off', off_since });
  // A revised export or a decision does not wait for the printer. The labels are tried again after it.
  if (next_file_id !== null || (await awaitsDecision(scope))) return { result: null };
  const at_ms = Math.min(after(scope.now, print_retry_every).getTime(), deadline.getTime());
  return { waiting_for: 'printer', alarm: { at_ms, number: 0, summary: 'Try the label printer again' } };
}

const removedSkus = (applied: PlannedEntry[]): string[] => [
  ...new Set(applied.flatMap(({ sku, proposed_action }) => (sku && isRemoval(proposed_action) ? sku : []))),
];

/** The location's stock figure says whether any of a SKU remains. Where it keeps none, the export does. */
async function flagOutOfStock(scope: CaseScope, applied: PlannedEntry[]): Promise<void> {
  const removed = applied.filter(({ proposed_action }) => isRemoval(proposed_action));
  const skus = removedSkus(applied);
  if (skus.length === 0) return;
  const available = await availableAt(scope, skus);
  const on_shelf = new Set(
    (await sweepEntries(scope.trx, scope.case.id))
      .filter(({ status, proposed_action }) => !(status === 'applied' && isRemoval(proposed_action)))
      .filter(({ qty_on_hand, repeats_line }) => qty_on_hand !== 0 && repeats_line === null)
      .map(({ sku }) => sku),
  );
  const gone = new Set(skus.filter((sku) => (available.has(sku) ? available.get(sku) === 0 : !on_shelf.has(sku))));
  await changeEntries(
    scope,
    removed.flatMap(({ entry_id, sku }) => (gone.has(sku ?? '') ? { entry_id, fields: { out_of_stock: true } } : [])),
  );
  updateState(scope, { out_of_stock_skus: [...new Set([...stateOf(scope).out_of_stock_skus, ...gone])] });
  const location_id = scope.case.location_id ?? '';
  await tellShop(
    scope,
    [...gone].map((sku) => ({ kind: 'flag_out_of_stock', location_id, sku })),
  );
  await tellManager(scope, 'sweep_out_of_stock', [...gone]);
}

async function tellManager(
  scope: CaseScope,
  template: 'sweep_not_applied' | 'sweep_out_of_stock',
  all: string[],
): Promise<void> {
  const [lines] = inParts(all, 1).texts;
  if (lines) await tellStaff(scope, phrase(template, { ...aboutSweep(scope), lines }), { role: 'supervisor' });
}
