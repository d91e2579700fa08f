import type { Tenant } from '../../../policy/tenant.ts';
import { before } from '../../../policy/time.ts';
import { bindStore, type ImportProgress, updateStore } from '../../connectors/stored/stores.ts';
import { pairLocations } from './locations.ts';
import { IMPORTED_KINDS, type ImportedKind, type Platform } from './platform.ts';
import type { Stored } from './record.ts';

export type Tally = Record<Stored['saved'], number>;

export interface ImportListener {
  progress(kind: ImportedKind, read: number): void | Promise<void>;
  problem(text: string): void;
}

export interface ImportReport {
  resumed: boolean;
  locations: Map<string, string>;
  tallies: Partial<Record<ImportedKind, Tally>>;
}

/** Copies the whole store. It notes its place after every page, and carries on from there if it was cut short. */
export async function importStore(
  { mirror, feeds }: Platform,
  tenant: Tenant,
  listener: ImportListener,
  { restart = false } = {},
) {
  const { db, domain } = mirror;
  const earlier = restart ? null : (await bindStore(db, tenant.id, domain)).import_progress;
  const progress: ImportProgress = earlier ?? { started_at: new Date().toISOString(), kinds: {} };
  const report: ImportReport = {
    resumed: earlier !== null,
    locations: (await pairLocations(mirror)).ours,
    tallies: {},
  };

  for (const kind of IMPORTED_KINDS) {
    const tally = (report.tallies[kind] = { created: 0, updated: 0, unchanged: 0, left_out: 0 });
    for await (const page of feeds[kind](tenant, { after: progress.kinds[kind]?.after })) {
      for (const stored of page.results) {
        tally[stored?.saved ?? 'unchanged']++;
        if (stored?.problem) listener.problem(stored.problem);
      }
      const read = (progress.kinds[kind]?.read ?? 0) + page.read;
      progress.kinds[kind] = { after: page.after, read };
      await updateStore(db, tenant.id, { import_progress: progress });
      await listener.progress(kind, read);
    }
  }
  await updateStore(db, tenant.id, { import_progress: null, synced_to: new Date(progress.started_at) });
  return report;
}

/** A platform's search may run a little behind its records, and its clock is not ours. */
export const withOverlap = (synced_to: Date): Date => before(synced_to, '2m');

export async function readChanges(
  { mirror, feeds }: Platform,
  tenant: Tenant,
  synced_to: Date,
  afterPage: () => Promise<void>,
): Promise<void> {
  const started_at = new Date();
  for (const kind of IMPORTED_KINDS.toReversed())
    for await (const _ of feeds[kind](tenant, { since: withOverlap(synced_to) })) await afterPage();
  await updateStore(mirror.db, tenant.id, { synced_to: started_at });
}
