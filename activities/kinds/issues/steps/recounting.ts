import { rankFixes } from '../../../../policy/issues/fix-list.ts';
import { sum } from '../../../../policy/money.ts';
import { selectEntries } from '../../../core/batches/entries.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { analyseBatch, saveReport } from '../record/reports.ts';
import { stateOf, updateState } from '../record/state.ts';

/** The report was made before anyone read the entries. A cluster whose count stands keeps its wording. */
export async function recountCorrected(scope: CaseScope): Promise<void> {
  const corrected = selectEntries(scope.trx, scope.case.id, { field: { name: 'read_by', values: ['staff'] } });
  if (!(await corrected.first('entry_id'))) return;

  const analysis = await analyseBatch(scope);
  const worded = (stateOf(scope).clusters ?? []).filter(
    ({ written_by, dimension, key, issues }) =>
      written_by !== 'rules' &&
      analysis.clusters.some((each) => each.dimension === dimension && each.key === key && each.issues === issues),
  );
  const clusters = rankFixes(analysis.clusters, worded, worded[0]?.written_by ?? '');
  await saveReport(scope, { ...analysis, issues: sum(analysis.tables.stage.map(({ issues }) => issues)), clusters });
  updateState(scope, { clusters });
}
