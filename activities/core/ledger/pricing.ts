import type { Ledger } from '../../../policy/ledger/accounts.ts';
import { claimItems, type ClaimOptions, type Priced, type WantedItem } from '../../../policy/ledger/claims.ts';
import { isWhole, splitUnit } from '../../../policy/ledger/whole-units.ts';
import type { FieldProblem } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { Db } from '../../db/database.ts';
import { productsBySku } from '../retail/products.ts';

/** As `splitUnit`. Only a fraction costs a query. */
export async function findSplitUnit(
  db: Db,
  tenant_id: string,
  ledger: Ledger,
  items: readonly WantedItem[],
): Promise<FieldProblem | null> {
  const skus = items.filter((item) => !isWhole(item)).map(({ sku }) => sku);
  return skus.length === 0 ? null : splitUnit(ledger, items, await productsBySku(db, tenant_id, skus));
}

/** Prices the goods that a person or a model names. Quantities that a case has already accepted go to `claimItems`. */
export async function priceItems(
  db: Db,
  tenant: Tenant,
  ledger: Ledger,
  items: readonly WantedItem[],
  options?: ClaimOptions,
): Promise<Priced> {
  const problem = await findSplitUnit(db, tenant.id, ledger, items);
  return problem ? { problem } : claimItems(ledger, items, tenant.policy, options);
}
