import { id } from '../../../policy/contracts/common.ts';
import { parseOrRefuse } from '../../../policy/contracts/parse.ts';
import { type LocationInput, locationInput } from '../../../policy/contracts/retail.ts';
import { idFrom } from '../../../policy/names.ts';
import { findLocation, saveLocation } from '../../core/retail/locations.ts';
import type { Columns } from '../../files/table/index.ts';
import { addressColumns, addressIn } from './addresses.ts';
import { eachRecord, type ImportContext, type Importer, stated } from './importer.ts';
import { loadLocations } from './named-records.ts';
import { choicesOf, vocabulary } from './vocabulary.ts';

export const LOCATION_COLUMNS = {
  location_id: { type: 'id', aliases: ['store id', 'store number', 'branch code', 'code', 'id'] },
  name: {
    type: 'text',
    required: true,
    aliases: ['location name', 'store name', 'location', 'store', 'branch', 'naam'],
  },
  kind: { type: 'text', aliases: ['location type', 'type'] },
  time_zone: { type: 'text' },
  transfer_days: { type: 'number' },
  supervisor_email: { type: 'text', aliases: ['manager email'] },
  ...addressColumns(),
} as const satisfies Columns;

const kind = vocabulary<LocationInput['kind']>('kind', {
  store: ['shop', 'dark store', 'outlet', 'winkel'],
  warehouse: ['depot', 'magazijn'],
  online: ['webshop', 'web', 'online store'],
});

const locationRow = locationInput.extend({ location_id: id });

export async function locationImporter(context: ImportContext): Promise<Importer<typeof LOCATION_COLUMNS>> {
  const { tenant } = context;
  const known = await loadLocations(context);
  return {
    columns: LOCATION_COLUMNS,
    choices: choicesOf({ kind }),
    keyOf: ({ location_id, name }) => location_id ?? (name && (known.find(name)?.id ?? idFrom(name))),
    save: eachRecord('locations', async (trx, key, said) => {
      const stored = await findLocation(trx, tenant.id, key);
      const values = said(stored);
      const { name, time_zone, transfer_days, supervisor_email: email } = values;
      const channels = stored?.staff_channels;
      const staff_channels = email && { ...channels, supervisor: { ...channels?.supervisor, email } };
      const given = {
        name,
        time_zone,
        transfer_days,
        staff_channels,
        kind: kind(values.kind),
        address: addressIn(values, tenant),
      };
      const { location_id: _, ...location } = parseOrRefuse(locationRow, {
        ...stored,
        ...stated(given),
        location_id: key,
      });
      const shown = { id: key, name: location.name, kind: location.kind, city: location.address?.city };
      return [await saveLocation(trx, tenant.id, key, location), shown];
    }),
  };
}
