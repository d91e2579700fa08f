import type { Condition, Disposition } from '../contracts/goods.ts';
import { fromThousandths, toThousandths } from '../money.ts';

interface Counted {
  sku: string;
  qty: number;
}

/** Units in thousandths, by SKU. */
export function unitsBySku(items: readonly Counted[]): Map<string, number> {
  const units = new Map<string, number>();
  for (const { sku, qty } of items) units.set(sku, (units.get(sku) ?? 0) + toThousandths(qty));
  return units;
}

/** Each SKU once, with its total. */
export const addUp = (items: readonly Counted[]): Counted[] =>
  [...unitsBySku(items)].map(([sku, units]) => ({ sku, qty: fromThousandths(units) }));

/** Sorts `goods` into those that are among `wanted` and those that are over. Of one SKU, the first listed go first. */
export function sortOut<Goods extends Counted>(
  goods: readonly Goods[],
  wanted: readonly Counted[],
): { among: Goods[]; over: Goods[] } {
  const room = unitsBySku(wanted);
  const sorted = { among: [] as Goods[], over: [] as Goods[] };
  for (const each of goods) {
    const units = toThousandths(each.qty);
    const fits = Math.min(units, room.get(each.sku) ?? 0);
    room.set(each.sku, (room.get(each.sku) ?? 0) - fits);
    if (fits > 0) sorted.among.push({ ...each, qty: fromThousandths(fits) });
    if (fits < units) sorted.over.push({ ...each, qty: fromThousandths(units - fits) });
  }
  return sorted;
}

type Graded = Counted & { condition?: Condition | null | undefined; disposition?: Disposition | null | undefined };
type Declared = Counted & { condition: Condition; faulty: boolean };

const GRADES = ['unworn', null, 'worn', 'damaged'];

/** Which announced item each unit is. Of one SKU, the worst that came is the worst that was declared. */
export function pairUp<Goods extends Graded, Item extends Declared>(
  goods: readonly Goods[],
  items: readonly Item[],
): { goods: Goods; item: Item | undefined }[] {
  const rank = ({ condition = null }: Graded, is_faulty: boolean) =>
    is_faulty ? GRADES.length : GRADES.indexOf(condition);
  let left = goods.toSorted((a, b) => rank(b, b.disposition === 'supplier') - rank(a, a.disposition === 'supplier'));
  const pairs = items
    .toSorted((a, b) => rank(b, b.faulty) - rank(a, a.faulty))
    .flatMap((item) => {
      const { among, over } = sortOut(left, [item]);
      left = over;
      return among.map((each) => ({ goods: each, item }));
    });
  return [...pairs, ...left.map((each) => ({ goods: each, item: undefined }))];
}

export const countInWords = (goods: readonly Counted[]): string =>
  [...unitsBySku(goods)]
    .flatMap(([sku, units]) => (units > 0 ? `${fromThousandths(units)} × ${sku}` : []))
    .join(', ') || 'nothing';

/** Goods that are not as new wait in quarantine, because the customer may yet get them back. */
export const dispositionFor = (condition: Condition, { defect }: { defect: boolean }): Disposition =>
  defect ? 'supplier' : condition === 'unworn' ? 'restock' : 'quarantine';
