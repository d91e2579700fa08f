import { TemporalFailure } from '@temporalio/common';
import pg from 'pg';
import { z } from 'zod';
import type { PageRange, PageRef, Pass } from '../../../policy/batches/protocol.ts';
import { UNCONFIRMED, type Unconfirmed } from '../../../policy/case-protocol.ts';
import { chunksOf } from '../../../policy/chunks.ts';
import type { ModelAnswer } from '../../model/gateway.ts';
import type { ModelTask } from '../../model/task.ts';
import { changeEntries, type Entry, type EntryChange, readEntries, selectEntries } from '../batches/entries.ts';
import type { Dependencies } from '../cases/dependencies.ts';
import { commonStateOf, updateCommonState } from '../cases/record.ts';
import { allOrNothing, type CaseScope } from '../cases/scope.ts';
import { modelStep } from './model-step.ts';
import { step, unconfirmed, whileUnderway } from './step.ts';

/** It may be rolled back and run again on each entry alone, so it must have no effect outside its scope. */
export type PageWork<Fields> = (scope: CaseScope, entries: Entry<Fields>[]) => Promise<EntryChange<Fields>[]>;

const stepName = (pass: Pass, [first]: PageRange): string => `${pass.name} from ${first}`;

/** A page's effects, its entries' changes and the case's progress commit together, once. */
export const pageStep = <Fields>(dependencies: Dependencies, page: PageRef, work: PageWork<Fields>): Promise<null> =>
  step(dependencies.db, page.case_id, stepName(page.pass, page.range), (scope) =>
    workPage(dependencies, scope, page, work),
  );

/** As `pageStep`, once `ask` no longer says that a connected system has yet to answer. */
export const askingPageStep = <Fields>(
  dependencies: Dependencies,
  page: PageRef,
  ask: (scope: CaseScope) => Promise<boolean>,
  work: PageWork<Fields>,
): Promise<null | Unconfirmed> =>
  step(dependencies.db, page.case_id, stepName(page.pass, page.range), unconfirmed.nullable(), async (scope) =>
    (await ask(scope)) ? UNCONFIRMED : workPage(dependencies, scope, page, work),
  );

interface ModelPage<Fields, Input, Output> {
  task: ModelTask<Input, Output>;
  /** Null if there is nothing to ask. */
  input(scope: CaseScope, entries: Entry<Fields>[]): Promise<Input | null>;
  /** As `PageWork`, so it must find each entry in the answer by its id or position, and not by its index. */
  apply(scope: CaseScope, entries: Entry<Fields>[], answer: ModelAnswer<Output> | null): Promise<EntryChange<Fields>[]>;
}

/** As `pageStep`, with one question to a model about the whole page. */
export const modelPageStep = <Fields, Input, Output>(
  dependencies: Dependencies,
  page: PageRef,
  parts: ModelPage<Fields, Input, Output>,
): Promise<null> =>
  modelStep(dependencies, page.case_id, stepName(page.pass, page.range), {
    task: parts.task,
    input: async (scope) => parts.input(scope, await readEntries(scope.trx, page.case_id, page.pass, page.range)),
    apply: (scope, answer) =>
      workPage<Fields>(dependencies, scope, page, (inner, entries) => parts.apply(inner, entries, answer)),
  });

export async function workPage<Fields>(
  { log }: Dependencies,
  scope: CaseScope,
  { case_id, pass, range }: PageRef,
  work: PageWork<Fields>,
): Promise<null> {
  async function attempt(entries: Entry<Fields>[]): Promise<void> {
    try {
      await allOrNothing(scope, async (inner) => changeEntries(inner, await work(inner, entries)));
    } catch (err) {
      if (!mayBeFaultOfAnEntry(err)) throw err;
      if (entries.length === 1) {
        log.error({ err, case_id, entry_id: entries[0]?.entry_id }, 'An entry was flagged');
        await changeEntries(scope, flagged(entries));
      } else for (const entry of entries) await attempt([entry]);
    }
  }

  const entries = await readEntries<Fields>(scope.trx, case_id, pass, range);
  if (entries.length > 0) await attempt(entries);
  const progress = commonStateOf(scope).progress;
  if (progress?.pass === pass.name)
    updateCommonState(scope, { progress: { ...progress, done: progress.done + range[2] } });
  return null;
}

/** Postgres's classes for too many rows, a bad value, a broken constraint, a value too large and a trigger's refusal. */
const ABOUT_THE_DATA = /^(21|22|23|54|P0)/;

/** Anything else, such as a migration, a failover or a lost connection, would pass, so the page is tried again. */
function mayBeFaultOfAnEntry(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return ABOUT_THE_DATA.test(error.code ?? '');
  if (!(error instanceof Error)) return true;
  return !(error instanceof TemporalFailure || 'syscall' in error || /(Timeout|Abort)Error$/.test(error.name));
}

const flagged = (entries: Entry<unknown>[]): EntryChange[] =>
  entries.map(({ entry_id }) => ({
    entry_id,
    status: 'flagged',
    fields: { reason: 'This could not be processed, and needs a manual look.' },
  }));

export function pageActivities(dependencies: Dependencies) {
  const { db } = dependencies;
  return {
    /** The pages that are still to do. They are cut once, so they stay the same while their entries change. */
    async unfinishedPages(case_id: string, pass: Pass): Promise<PageRange[]> {
      let just_cut = false;
      const pages = await step(
        db,
        case_id,
        `${pass.name} pages`,
        z.array(z.tuple([z.int(), z.int(), z.int()])),
        async (scope) => {
          just_cut = true;
          const positions = await selectEntries(scope.trx, case_id, pass)
            .orderBy('position')
            .pluck<number[]>('position');
          if (positions.length > 0) {
            updateCommonState(scope, { progress: { pass: pass.name, done: 0, total: positions.length } });
          }
          return chunksOf(positions, pass.page_size).map((page): PageRange => [
            Math.min(...page),
            Math.max(...page),
            page.length,
          ]);
        },
      );
      if (pages.length === 0 || just_cut) return pages;
      const names = pages.map((range) => stepName(pass, range));
      const finished = new Set(
        await whileUnderway(db, case_id, ({ trx }) =>
          trx('case_steps').where({ case_id }).whereRaw('name = any(?)', [names]).pluck<string[]>('name'),
        ),
      );
      return pages.filter((range) => !finished.has(stepName(pass, range)));
    },

    flagPage: (page: PageRef) => pageStep<object>(dependencies, page, async (_, entries) => flagged(entries)),

    /** Counts the page as done, if it is not yet, and leaves its entries as they are. */
    finishPage: (page: PageRef) => pageStep(dependencies, page, async () => []),
  };
}
