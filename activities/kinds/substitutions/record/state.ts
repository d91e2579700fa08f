import { goodsInWords } from '../../../../policy/messages/goods.ts';
import { pickFail, substitutionState } from '../../../../policy/substitutions/contracts.ts';
import { nameWithPack } from '../../../../policy/substitutions/options.ts';
import { caseRecord } from '../../../core/cases/record.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { type ProductRow, spellingsOfCategory } from '../../../core/retail/products.ts';
import type { Db } from '../../../db/database.ts';

const MOST_COMPARED = 5000;

export const record = caseRecord(pickFail, substitutionState);
export const { requestOf, stateOf, updateState } = record;

export const lockItsLedger = ({ trx, tenant, case: { order_id } }: CaseScope) =>
  lockLedger(trx, tenant.id, order_id ?? '');

/** The placeholders that every message about the case may need. */
export function wordsFor(scope: CaseScope) {
  const { name, qty, substitute } = stateOf(scope);
  return {
    order_id: scope.case.order_id ?? '',
    goods: goodsInWords([{ name, qty }]),
    substitute: substitute ? goodsInWords([{ name: nameWithPack(substitute), qty }]) : '',
  };
}

/** This order's pick-fails by case, this one among them. */
export async function pickFailsOfOrder({ trx, tenant, case: { order_id } }: CaseScope) {
  const rows = await trx('cases').where({ tenant_id: tenant.id, order_id, kind: 'substitution' });
  return new Map(rows.map((row) => [row.id, { case: row }]));
}

/** Of a very large category, those nearest in price. */
export async function productsInCategory(
  db: Db,
  { tenant_id, category, price_minor }: ProductRow,
): Promise<ProductRow[]> {
  return db('products')
    .where({ tenant_id })
    .whereIn('category', await spellingsOfCategory(db, tenant_id, category))
    .orderByRaw('abs(price_minor - ?), sku', [price_minor])
    .limit(MOST_COMPARED);
}
