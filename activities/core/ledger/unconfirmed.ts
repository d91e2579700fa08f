import type { Order } from '../../../policy/contracts/retail.ts';
import type { Ledger } from '../../../policy/ledger/accounts.ts';
import { claimItems, drawsOf, type WantedItem } from '../../../policy/ledger/claims.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { Db } from '../../db/database.ts';
import { commandCase, type CommandContext } from '../cases/commands.ts';
import { applyEvent } from '../cases/events.ts';
import { allKinds, kindOf } from '../cases/kind.ts';
import type { RemedyRow } from '../cases/remedy-row.ts';
import { readLedger } from './accounts.ts';

async function unconfirmedOn(db: Db, tenant_id: string, { order, drawn }: Ledger): Promise<RemedyRow[]> {
  if (![...drawn.values()].some(({ reserved }) => reserved > 0)) return [];
  const found = await Promise.all(
    allKinds().map(async ({ unconfirmed }) => unconfirmed?.remedies(db, tenant_id, order.id) ?? []),
  );
  return found.flat();
}

function without({ order, drawn }: Ledger, remedies: RemedyRow[]): Ledger {
  const freed = new Map(drawn);
  for (const [name, amount] of remedies.flatMap(({ claim }) => [...drawsOf(claim)])) {
    const { reserved = 0, settled = 0 } = freed.get(name) ?? {};
    freed.set(name, { reserved: reserved - amount, settled });
  }
  return { order, drawn: freed };
}

/** The ledger as a new return would find it, once what is unconfirmed has given way. */
export async function readOpenLedger(db: Db, tenant_id: string, order: Order): Promise<Ledger> {
  const ledger = await readLedger(db, tenant_id, order);
  return without(ledger, await unconfirmedOn(db, tenant_id, ledger));
}

/** Withdraws what is unconfirmed, if that alone keeps these goods from coming back. Returns whether it did. */
export async function makeWay(
  context: CommandContext,
  tenant: Tenant,
  order: Order,
  items: readonly WantedItem[],
): Promise<boolean> {
  const ledger = await readLedger(context.db, tenant.id, order);
  const rivals = (await unconfirmedOn(context.db, tenant.id, ledger)).filter(({ claim }) =>
    claim.lines.some((line) => items.some(({ sku }) => sku === line.sku)),
  );
  const fits = (on: Ledger) => 'claim' in claimItems(on, items, tenant.policy);
  if (fits(ledger) || !fits(without(ledger, rivals))) return false;
  for (const { id, case_id } of rivals) {
    await commandCase(context, case_id, (scope) =>
      applyEvent(scope, { key: `${id} gave way`, type: 'gave_way' }, async () => {
        const { unconfirmed } = kindOf(scope.case);
        const still = await unconfirmed?.remedies(scope.trx, tenant.id, order.id);
        const remedy = still?.find((each) => each.id === id);
        if (!remedy) return 'Was confirmed before another return could take its goods';
        await unconfirmed?.giveWay(scope, remedy);
        return 'Gave way to another return of the same goods';
      }),
    );
  }
  return true;
}
