import { id } from '../../../policy/contracts/common.ts';
import { parseOrRefuse } from '../../../policy/contracts/parse.ts';
import { stockInput } from '../../../policy/contracts/retail.ts';
import { fromThousandths, sum, toThousandths } from '../../../policy/money.ts';
import { Refusal } from '../../../policy/refusal.ts';
import { saveStock } from '../../core/retail/stock.ts';
import type { Columns } from '../../files/table/index.ts';
import { type ImportContext, type Importer, mergeRepeats, orUnusable } from './importer.ts';
import { loadLocations, LOCATION_ALIASES } from './named-records.ts';
import { identityColumns, skuOf } from './skus.ts';

export const stockColumns = (derive_skus: boolean | undefined, only: string | undefined) =>
  ({
    ...identityColumns(derive_skus),
    location_id: { type: 'id', required: only ? undefined : true, aliases: LOCATION_ALIASES },
    on_hand: {
      type: 'number',
      required: true,
      aliases: [
        'qty on hand',
        'quantity on hand',
        'stock',
        'available quantity',
        'available',
        'quantity',
        'qty',
        'voorraad',
      ],
    },
    batch_id: { type: 'id', aliases: ['batch', 'lot', 'bin'] },
  }) as const satisfies Columns;

const stockRow = stockInput.extend({ sku: id });

export async function stockImporter(context: ImportContext): Promise<Importer<ReturnType<typeof stockColumns>>> {
  const { tenant, options } = context;
  const locations = await loadLocations(context);
  return {
    columns: stockColumns(options.derive_skus, locations.implied()),
    choices: { location_id: locations.ids },
    keyOf(values) {
      const sku = skuOf(values, options.derive_skus);
      const { location_id = locations.implied() } = values;
      if (sku === undefined || location_id === undefined) return undefined;
      return JSON.stringify([locations.find(location_id)?.id ?? location_id, sku]);
    },
    async save(trx, { key, rows, bad_lines }, outcomes) {
      const [location_id, sku] = JSON.parse(key) as [string, string];
      const batches = [...new Set(rows.map(({ values }) => values.batch_id))].flatMap((batch_id) => {
        const ofBatch = rows.filter(({ values }) => values.batch_id === batch_id);
        const levels = ofBatch.map(({ line, values }) => ({ line, values: { on_hand: values.on_hand } }));
        return mergeRepeats(levels, outcomes) ?? [];
      });
      const used = batches.flatMap((batch) => batch.rows);
      if (used.length === 0) return;
      await orUnusable(used, outcomes, async () => {
        if (bad_lines.length > 0) throw new Refusal('invalid', `line ${bad_lines[0]} of the same item cannot be used`);
        const levels = batches.map(({ values }) => parseOrRefuse(stockRow, { ...values, sku }).on_hand);
        const { on_hand } = parseOrRefuse(stockInput, { on_hand: fromThousandths(sum(levels.map(toThousandths))) });
        const { id: place, name } = await locations.require(trx, location_id, outcomes);
        outcomes.saved('stock levels', await saveStock(trx, tenant.id, place, sku, on_hand), {
          sku,
          location: name ?? place,
          on_hand,
        });
        used.slice(batches.length).forEach(() => outcomes.repeated());
      });
    },
  };
}
