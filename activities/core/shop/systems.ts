import type { Knex } from 'knex';
import type { Handler } from '../../connectors/capabilities/operations.ts';
import type { ChosenShop, OperationKind, Shop } from '../../connectors/shop.ts';
import type { Db } from '../../db/database.ts';

export interface Place {
  trx: Db;
  tenant: { id: string };
}

type Shops = (tenant: Place['tenant']) => ChosenShop;

/** By a pool's configuration, which Knex shares with its transactions and their savepoints. Its `userParams` it does not. */
const attached = new WeakMap<Knex.Config, Shops>();
const configOf = (db: Db) => (db.client as Knex.Client).config;

/** Whatever changes a case can then tell, without a query, whether a connected system must hear of it. */
export function attachShops(db: Db, shops: Shops): void {
  attached.set(configOf(db), shops);
}

export const shopOf = ({ trx, tenant }: Place): ChosenShop | undefined => attached.get(configOf(trx))?.(tenant);

/** Undefined where Makegood's own tables serve. */
export function connected<Capability extends keyof Shop>(place: Place, capability: Capability) {
  const system = shopOf(place)?.[capability];
  return system?.name === 'builtin' ? undefined : system;
}

/** The connected system that takes operations of this kind, if there is one. */
export function takerOf(place: Place, kind: OperationKind): { name: string; handler: Handler<object> } | undefined {
  for (const capability of ['sales', 'stock', 'store'] as const) {
    const system = connected(place, capability);
    const handlers: Partial<Record<OperationKind, Handler<object>>> = system?.operations ?? {};
    const handler = handlers[kind];
    if (system && handler) return { name: system.name, handler };
  }
  return undefined;
}
