import { describe } from 'vitest';
import { salesContract } from './sales.ts';
import { stockContract } from './stock.ts';
import { storeContract } from './store.ts';
import { openWorld } from './world.ts';

const CONTRACTS = { sales: salesContract, stock: stockContract, store: storeContract };

/**
 * An implementation's `faults` names what its server can do wrong, and `open({ db, tenant, case_id,
 * hurried })` gives, for a new tenant with the locations amsterdam and rotterdam (`hurried` asks for a short timeout):
 * - `sales`, `stock`, `store`: the capabilities that it has.
 * - `sell(order, customer)`, which returns the sale's id, and `shelve(location_id, sku, on_hand)`: set the system up.
 * - `unitsOnOrder(id, sku)`, `reshipments()`, `instructions()`, `priceOf(location_id, sku, on)` and `flagged()`: read
 *   its own books, for the operations that it has.
 * - `misbehave(call, fault)`: the next `search`, `available` or operation of that kind meets the fault.
 * - `anHourLater()`, if it cannot tell at once that a call has not landed.
 */
export function shopContracts(db, name, implementation) {
  describe.concurrent.each(Object.entries(CONTRACTS))(`${name}: %s`, (capability, contract) => {
    const open = (context, options) => openWorld(db, implementation, capability, context, options);
    contract(open, implementation.faults ?? []);
  });
}
