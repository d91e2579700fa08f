import type { SaleSearch, SaleView } from '../../../../policy/contracts/till.ts';
import { fromThousandths, shareOf, toThousandths } from '../../../../policy/money.ts';
import type { QuoteRequest, Resolution } from '../../../../policy/returns/contracts.ts';
import type { Item } from '../../../../policy/returns/items.ts';

/** Something that the customer may be bringing back. */
export interface Goods {
  key: string;
  sku: string;
  name: string;
  barcode?: string | null;
  line_id?: string;
  /** Null for goods that no sale is known to hold. */
  returnable_qty: number | null;
  each_minor: number;
}

export const EMPTY_BASKET = {
  /** By the key of the goods. Null until someone has scanned or chosen. */
  picked: null as Record<string, number | undefined> | null,
  swaps: {} as Record<string, string>,
  /** What was chosen beside an item. */
  own: {} as Record<string, Partial<Pick<Item, 'reason' | 'condition' | 'resolution'>>> | undefined,
  kept_photo_ids: [] as string[] | undefined,
  extra: [] as Goods[],
  reason: 'changed_mind',
  resolution: 'refund' as Resolution,
  worn: false,
  gift: false as boolean | undefined,
  fault_description: '',
  photo_file_ids: [] as string[],
  receipt_file_ids: [] as string[],
  collect_location_id: '',
  contact: '',
};
export type Basket = typeof EMPTY_BASKET;

/** Only a receipt names a sale. After any other search, the return itself decides which sale it was. */
export const namedSale = (search: SaleSearch, sales: SaleView[]): SaleView | undefined =>
  search.number && sales.length === 1 ? sales[0] : undefined;

export function goodsOf(search: SaleSearch, sales: SaleView[]): Goods[] {
  const named = namedSale(search, sales) !== undefined;
  const goods = new Map<string, Goods>();
  for (const { line_id, sku, name, barcode, qty, paid_minor, returnable_qty } of sales.flatMap(({ lines }) => lines)) {
    const key = named ? `line ${line_id}` : `sku ${sku}`;
    const earlier = toThousandths(goods.get(key)?.returnable_qty ?? 0);
    goods.set(key, {
      key,
      sku,
      name,
      barcode,
      ...(named && { line_id }),
      returnable_qty: fromThousandths(earlier + toThousandths(returnable_qty)),
      each_minor: shareOf(paid_minor, 1000, toThousandths(qty)),
    });
  }
  return [...goods.values()];
}

/** Until someone has scanned or chosen, a sale's only item is picked. The last one left of several is not. */
export function pickedOf({ picked }: Basket, goods: Goods[]): Record<string, number | undefined> {
  const [only, another] = goods;
  return picked ?? (only?.returnable_qty === 1 && !another ? { [only.key]: 1 } : {});
}

export const choicesFor = (
  { reason, resolution, worn, own }: Basket,
  key: string,
): Pick<Item, 'reason' | 'condition' | 'resolution'> => ({
  reason,
  resolution,
  condition: worn ? 'worn' : 'unworn',
  ...own?.[key],
});

/** A return is of one sale. Picked goods that the sale with the most of them does not hold follow in another. */
export function fromOtherSales(sales: SaleView[], goods: Goods[], basket: Basket): Goods[] {
  const picked = goods.filter(({ key, returnable_qty }) => pickedOf(basket, goods)[key] && returnable_qty !== null);
  const lacking = sales.map(({ lines }) =>
    picked.filter(({ sku }) => !lines.some((line) => line.sku === sku && line.returnable_qty > 0)),
  );
  const [fewest = []] = lacking.toSorted((a, b) => a.length - b.length);
  return fewest.length === picked.length ? [] : fewest;
}

export function quoteRequestOf(
  location_id: string,
  search: SaleSearch,
  sales: SaleView[],
  goods: Goods[],
  basket: Basket,
): QuoteRequest {
  const { number, ...lookup } = search;
  const sale = namedSale(search, sales);
  const picked = pickedOf(basket, goods);
  const { reason, resolution, worn, gift, swaps, own } = basket;
  const later = fromOtherSales(sales, goods, basket);
  return {
    location_id,
    ...(sale
      ? { order_id: sale.order_id }
      : number
        ? { receipt_number: number }
        : Object.keys(lookup).length > 0 && { lookup }),
    items: goods.flatMap(({ key, sku, line_id }) => {
      const qty = picked[key];
      if (!qty || later.some((other) => other.key === key)) return [];
      return [
        {
          sku,
          line_id,
          qty,
          ...own?.[key],
          exchange_sku: choicesFor(basket, key).resolution === 'exchange' ? swaps[key] : undefined,
        },
      ];
    }),
    reason,
    resolution,
    condition: worn ? 'worn' : 'unworn',
    ...(gift && { gift }),
  };
}
