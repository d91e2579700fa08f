import { addDays } from '../../../../policy/batches/daily.ts';
import type { PageRef } from '../../../../policy/batches/protocol.ts';
import type { CaseOutcome } from '../../../../policy/case-kinds.ts';
import { extendedPrice } from '../../../../policy/money.ts';
import {
  actionsOnBatch,
  type BatchRecord,
  isCountedByRecall,
  isSaleableToday,
  stillToRemove,
  whyNotMarkDown,
  whyTooEarly,
} from '../../../../policy/sweeps/assess.ts';
import type { SweepEntry } from '../../../../policy/sweeps/contracts.ts';
import { lawfulRemoval } from '../../../../policy/sweeps/dates.ts';
import { labelCode } from '../../../../policy/sweeps/label-code.ts';
import { batchOf, datedBatchKey } from '../../../../policy/sweeps/lines.ts';
import { isRemoval } from '../../../../policy/sweeps/removals.ts';
import { after } from '../../../../policy/time.ts';
import { countByStatus, type Entry, type EntryChange } from '../../../core/batches/entries.ts';
import { approvalsOfCase } from '../../../core/cases/approval-rows.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { concludeCase } from '../../../core/outbox/conclude.ts';
import { takeOutOfStock } from '../../../core/retail/stock.ts';
import { answersTo, awaitsAnswer, recordOperations, tellShop } from '../../../core/shop/queue.ts';
import { takerOf } from '../../../core/shop/systems.ts';
import { askingPageStep } from '../../../core/steps/pages.ts';
import { whileUnderway } from '../../../core/steps/step.ts';
import { lockName } from '../../../db/database.ts';
import { batchRecords, type NewAction, publishPrices } from '../record/actions.ts';
import { awaitsDecision } from '../record/left-out.ts';
import { nextExport, stateOf, sweepEntries, sweepToday, takeUpExport, updateState } from '../record/state.ts';

export function applyingActivities(dependencies: Dependencies) {
  return {
    applyEntries: (page: PageRef) =>
      askingPageStep<SweepEntry>(
        dependencies,
        page,
        (scope) => askForMarkdowns(scope, page),
        (scope, entries) => apply(scope, page, entries),
      ),

    /** Gives the sweep its outcome and says true, unless a revised export or a decision is waiting. */
    concludeSweep: (case_id: string, revision: number, readable: boolean): Promise<boolean> =>
      whileUnderway(dependencies.db, case_id, async (scope) => {
        const [next, latest] = [nextExport(stateOf(scope)), stateOf(scope).revision];
        if (latest !== revision || (await awaitsDecision(scope))) return false;
        if (next) {
          takeUpExport(scope, next);
          return false;
        }
        updateState(scope, { counts: await countByStatus(scope.trx, case_id) });
        await concludeCase(scope, readable ? await outcomeOf(scope) : 'export_unreadable', null);
        return true;
      }),
  };
}

async function apply(
  scope: CaseScope,
  page: PageRef,
  entries: Entry<SweepEntry>[],
): Promise<EntryChange<SweepEntry>[]> {
  const { trx, tenant, now, case: aCase } = scope;
  const { sweep_date, revision, next_file_id } = stateOf(scope);
  const sweep = { tenant_id: tenant.id, location_id: aCase.location_id ?? '', case_id: aCase.id };
  // Two days' sweeps may be approved together, and each must see what the other did.
  await lockName(trx, 'sweep', sweep.tenant_id, sweep.location_id);
  const lines = entries.map(({ fields }) => fields);
  const recordOf = await batchRecords(scope, lines);
  const today = sweepToday(scope);

  const answers = await answersTo(
    scope,
    entries.map(({ entry_id }) => markdownRequest(page, entry_id)),
  );
  const actions: NewAction[] = [];
  const changes = entries.map(({ entry_id, status, fields: entry }): EntryChange<SweepEntry> => {
    const removal = isRemoval(entry.proposed_action);
    const answer = answers.get(markdownRequest(page, entry_id));
    if (answer === 'declined') return { entry_id, status: 'flagged', fields: { reason: PRICE_REFUSED } };
    const is_recalled = recordOf(entry).recall?.certain === true;
    const reason = removal
      ? !is_recalled && whyTooEarly(entry, today)
      : !answer && whyNotMarkDown(entry, recordOf(entry), tenant.policy, today);
    if (reason) return { entry_id, status: 'flagged', fields: { reason } };
    if (status !== 'scheduled' && !is_recalled && isSaleableToday(entry, today)) {
      // A revised export does not wait for midnight, and its plan proposes the pull again.
      if (next_file_id !== null) return { entry_id, status: 'expired' };
      return { entry_id, status: 'scheduled', fields: { due_on: addDays(today, 1) } };
    }
    const beside =
      entry.batch_qty === null ? [] : actions.filter((each) => datedBatchKey(each) === datedBatchKey(entry));
    const removed_qty =
      removal && !isCountedByRecall(recordOf(entry))
        ? stillToRemove(entry, [...actionsOnBatch(entry, recordOf(entry)), ...beside])
        : 0;
    const { date_kind = 'use_by', band, category } = entry;
    // It may have passed its date, or been recalled, since it was proposed.
    const action =
      removal && is_recalled
        ? 'PULL_FROM_SALE'
        : lawfulRemoval(entry.proposed_action, date_kind, (entry.expiry_date ?? '') < today);
    actions.push({
      ...sweep,
      ...batchOf(entry),
      name: entry.name ?? entry.sku ?? '',
      barcode: markdownCode(entry, recordOf(entry)),
      revision,
      entry_id,
      sweep_date,
      expiry_date: entry.expiry_date ?? '',
      shelf_zone: entry.shelf_zone,
      action,
      band,
      category,
      date_kind,
      chase_at: removal ? after(now, tenant.policy.sweep.chase_pulls_every) : null,
      markdown_pct: removal ? null : entry.proposed_markdown_pct,
      regular_price_minor: entry.regular_price_minor,
      price_minor: entry.new_price_minor,
      marked_qty: removal ? null : entry.qty_on_hand,
      removed_qty,
      applied_at: now,
    });
    const cost_minor = removal ? extendedPrice(entry.regular_price_minor ?? 0, removed_qty) : entry.cost_minor;
    return { entry_id, status: 'applied', fields: { cost_minor, proposed_action: action } };
  });
  if (actions.length > 0) await trx('sweep_actions').insert(actions);
  const removals = actions.filter(({ removed_qty }) => removed_qty > 0);
  await takeOutOfStock(trx, sweep, removals);
  await publishPrices(scope, actions);
  await tellShop(
    scope,
    removals.map(({ sku, removed_qty: qty, location_id, batch_id }) => ({
      kind: 'write_off',
      sku,
      qty,
      location_id,
      batch_id,
    })),
  );
  return changes;
}

const PRICE_REFUSED = 'The store system did not take the new price, so the old one stands.';

const markdownRequest = ({ pass }: PageRef, entry_id: string) => `${pass.name} ${entry_id}`;

/**
 * No label may show a price that the tills do not charge, so a connected store system is asked first, for the whole
 * approval at once. Returns whether it has yet to answer.
 */
async function askForMarkdowns(scope: CaseScope, page: PageRef): Promise<boolean> {
  const { trx, tenant, case: aCase } = scope;
  if (!takerOf(scope, 'apply_markdown') || stateOf(scope).prices_asked_in === page.pass.name)
    return awaitsAnswer(scope);
  updateState(scope, { prices_asked_in: page.pass.name });

  const entries = await sweepEntries(trx, aCase.id, page.pass);
  const recordOf = await batchRecords(scope, entries);
  const today = sweepToday(scope);
  const markdowns = entries.filter(
    (entry) =>
      !isRemoval(entry.proposed_action) && whyNotMarkDown(entry, recordOf(entry), tenant.policy, today) === null,
  );
  return recordOperations(
    scope,
    markdowns.map((entry) => ({
      request: markdownRequest(page, entry.entry_id),
      asked: true,
      operation: {
        kind: 'apply_markdown',
        ...batchOf(entry),
        location_id: aCase.location_id ?? '',
        barcode: markdownCode(entry, recordOf(entry)),
        expiry_date: entry.expiry_date ?? '',
        markdown_pct: entry.proposed_markdown_pct ?? 0,
        regular_price_minor: entry.regular_price_minor ?? 0,
        price_minor: entry.new_price_minor ?? 0,
        currency: tenant.policy.currency,
      },
    })),
  );
}

const markdownCode = (entry: SweepEntry, { barcode }: BatchRecord): string =>
  labelCode({
    ...batchOf(entry),
    barcode,
    expiry_date: entry.expiry_date ?? '',
    date_kind: entry.date_kind ?? 'use_by',
  });

async function outcomeOf({ trx, case: { id: case_id } }: CaseScope): Promise<CaseOutcome> {
  if (await trx('sweep_actions').where({ case_id }).first('position')) return 'applied';
  const last = (await approvalsOfCase(trx, case_id)).at(-1)?.status;
  return last === 'rejected' || last === 'expired' ? last : 'nothing_to_apply';
}
