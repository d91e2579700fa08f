import { importOptions, type ImportRefusal, type ImportReport } from '../../../policy/contracts/imports.ts';
import { Refusal } from '../../../policy/refusal.ts';
import type { Dependencies } from '../../core/cases/dependencies.ts';
import { reportProgress } from '../../core/steps/heartbeat.ts';
import type { Db } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import { rememberMapping } from './mappings.ts';
import { refusalOf } from './preview.ts';
import { recognise } from './recognise.ts';
import { type ImportListener, openImport, runImport } from './run.ts';
import { bytesOf, contextOf, type ImportRun } from './uploaded.ts';

const SAVE_PROGRESS_EVERY_MS = 500;
/** Reading a row takes about this share of the time. */
const READING = 0.1;

/** Keeps the remarks and the progress where the console reads them. */
function recorder(db: Db, import_id: string): ImportListener & { flush(): Promise<void> } {
  const remarks: Row<'import_remarks'>[] = [];
  let [progress, saved_at] = [0, Date.now()];
  async function flush(): Promise<void> {
    saved_at = Date.now();
    reportProgress(`${Math.round(progress * 100)}%`);
    while (remarks.length > 0) await db('import_remarks').insert(remarks.splice(0, 1000));
    await db('imports').where({ id: import_id }).update({ progress });
  }
  return {
    unusable: (remark) => void remarks.push({ import_id, ...remark, is_stored: false }),
    notice: (remark) => void remarks.push({ import_id, ...remark, is_stored: true }),
    progress(step, rows, of) {
      progress = step === 'reading' ? (READING * rows) / of : READING + ((1 - READING) * rows) / of;
    },
    pause: async () => (Date.now() - saved_at > SAVE_PROGRESS_EVERY_MS ? flush() : undefined),
    flush,
  };
}

export function importSteps({ db }: Dependencies) {
  const underWay = ({ id, run }: ImportRun) =>
    db('imports').where({ id, run }).whereIn('status', ['checking', 'running']);
  const refuse = (run: ImportRun, refusal: ImportRefusal) =>
    underWay(run).update({ status: 'refused', refusal, relay_at: null });

  return {
    /** A second try reads the whole file again, and finds what the first one stored unchanged. */
    async importRows(run: ImportRun): Promise<Pick<ImportReport, 'rows' | 'unusable_rows' | 'saved'> | null> {
      const [row] = await underWay(run).update({ relay_at: null }).returning('*');
      if (!row) return null;
      await db('import_remarks').where({ import_id: row.id }).delete();
      const dry_run = row.status === 'checking';
      const listener = recorder(db, row.id);
      const alive = setInterval(() => reportProgress('Reading'), 20_000);
      try {
        const [context, bytes] = [await contextOf(db, row), await bytesOf(db, row.id)];
        const opened = await openImport(
          await recognise({ ...context, options: { ...row.options, dry_run } }, bytes),
          bytes,
        );
        const report = await runImport(opened, listener);
        await listener.flush();
        if (!dry_run)
          await rememberMapping(db, row.tenant_id, opened.table.all_headings, {
            ...importOptions.parse(opened.chosen),
            kind: opened.kind,
          });
        await underWay(run).update({ status: dry_run ? 'checked' : 'done', report, progress: 1 });
        return { rows: report.rows, unusable_rows: report.unusable_rows, saved: report.saved };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        await refuse(run, refusalOf(error));
        return null;
      } finally {
        clearInterval(alive);
      }
    },

    async giveUpImport(run: ImportRun): Promise<void> {
      await refuse(run, {
        message: 'The import broke off. What it stored stays, and running it again is safe.',
        fields: [],
      });
    },
  };
}
