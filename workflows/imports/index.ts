import type { ImportRun } from '../../activities/services/import/uploaded.ts';
import { orElse, serviceProxies } from '../shared/activities.ts';

const { database, survey } = serviceProxies;

/** Checks or imports a file that was uploaded, whether or not anyone is watching. */
export async function fileImport(run: ImportRun): Promise<void> {
  if ((await orElse(survey.importRows(run), 'broke off')) === 'broke off') await database.giveUpImport(run);
}
