import { setTimeout } from 'node:timers/promises';
import { conflict } from '../../../../policy/refusal.ts';
import type { Tenant } from '../../../../policy/tenant.ts';
import type { Run } from '../../../connectors/shopify/client.ts';
import { isPassing } from '../../../connectors/shopify/errors.ts';
import { COUNTS, SHOP } from '../../../connectors/shopify/graphql/shop.ts';
import {
  type Batch,
  customerPages,
  orderPages,
  type Pages,
  type Search,
  variantPages,
} from '../../../connectors/shopify/reading.ts';
import { asking, type Store } from '../../../connectors/shopify/store.ts';
import { bindStore, type ImportProgress, updateStore } from '../../../connectors/shopify/stored/stores.ts';
import { storeCustomers, storeVariants } from './catalogue.ts';
import { pairLocations } from './locations.ts';
import { storeOrders } from './orders.ts';
import type { Stored } from './record.ts';

type StoreBatch<Node> = (store: Store, tenant: Tenant, batch: Batch<Node>) => Promise<(Stored | undefined)[]>;

const copier = <Node extends { id: string }>(pages: Pages<Node>, storeBatch: StoreBatch<Node>) =>
  async function* (store: Store, tenant: Tenant, search: Search) {
    for await (const batch of pages(store.run, search))
      yield { ids: batch.nodes.map(({ id }) => id), results: await storeBatch(store, tenant, batch) };
  };

const COPIERS = {
  products: copier(variantPages, storeVariants),
  customers: copier(customerPages, storeCustomers),
  orders: copier(orderPages, storeOrders),
};
export type ImportedKind = keyof typeof COPIERS;
const KINDS = Object.keys(COPIERS) as ImportedKind[];

export type Tally = Record<Stored['saved'], number>;

export interface ImportListener {
  progress(kind: ImportedKind, read: number, of: number): void;
  problem(text: string): void;
}

export interface ImportReport {
  resumed: boolean;
  locations: Map<string, string>;
  tallies: Partial<Record<ImportedKind, Tally>>;
}

const PAUSES_MS = [250, 1000, 4000];

/** An import only reads, and may run for hours, so it outlasts a short outage. */
const persistent =
  (run: Run): Run =>
  async (operation, variables) => {
    for (const pause_ms of PAUSES_MS) {
      try {
        return await run(operation, variables);
      } catch (error) {
        if (!isPassing(error)) throw error;
        await setTimeout(pause_ms);
      }
    }
    return run(operation, variables);
  };

/** Before anything is stored or subscribed to: the store must sell in the tenant's currency, and be no other's. */
export async function admitStore({ db, run, settings }: Store, { id, policy }: Tenant) {
  const { currencyCode, scopes } = await run(SHOP);
  if (currencyCode !== policy.currency)
    throw conflict(`${settings.domain} sells in ${currencyCode}, and ${id} in ${policy.currency}`);
  await bindStore(db, id, settings.domain);
  return { sees_old_orders: scopes.includes('read_all_orders') };
}

/** Copies the whole store. It notes its place after every page, and carries on from there if it was cut short. */
export async function importStore(given: Store, tenant: Tenant, listener: ImportListener, { restart = false } = {}) {
  const store = asking(given, persistent(given.runPatiently));
  const { db, run, settings } = store;
  const earlier = restart ? null : (await bindStore(db, tenant.id, settings.domain)).import_progress;
  const progress: ImportProgress = earlier ?? { started_at: new Date().toISOString(), kinds: {} };
  const report: ImportReport = {
    resumed: earlier !== null,
    locations: (await pairLocations(store)).ours,
    tallies: {},
  };
  const counts = await run(COUNTS);

  for (const kind of KINDS) {
    const tally = (report.tallies[kind] = { created: 0, updated: 0, unchanged: 0, left_out: 0 });
    for await (const { ids, results } of COPIERS[kind](store, tenant, { after: progress.kinds[kind]?.after })) {
      for (const stored of results) {
        tally[stored?.saved ?? 'unchanged']++;
        if (stored?.problem) listener.problem(stored.problem);
      }
      const read = (progress.kinds[kind]?.read ?? 0) + ids.length;
      progress.kinds[kind] = { after: ids.at(-1) ?? '', read };
      await updateStore(db, tenant.id, { import_progress: progress });
      listener.progress(kind, read, Math.max(read, counts[kind]));
    }
  }
  await updateStore(db, tenant.id, { import_progress: null, synced_to: new Date(progress.started_at) });
  return report;
}

/** Shopify's search runs a little behind its records, and its clock is not ours. */
const OVERLAP_MS = 2 * 60_000;

/** Reads what has changed since `synced_to`, because Shopify does not promise to deliver every webhook. */
export async function readChanges(
  store: Store,
  tenant: Tenant,
  synced_to: Date,
  stopping?: AbortSignal,
): Promise<void> {
  const started_at = new Date();
  const terms = [`updated_at:>='${new Date(synced_to.getTime() - OVERLAP_MS).toISOString()}'`];
  for (const kind of KINDS.toReversed()) {
    for await (const _ of COPIERS[kind](store, tenant, { terms })) if (stopping?.aborted) return;
  }
  await updateStore(store.db, tenant.id, { synced_to: started_at });
}
