import type { PrinterView } from '../../../policy/contracts/setup.ts';
import { conflict, notFound } from '../../../policy/refusal.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { allLocations, findLocation } from '../../core/retail/locations.ts';

const TEST_LABEL = '^XA^FO30,30^A0N,40,40^FDMakegood test^FS^XZ';

/** Of the locations that have one. */
export async function printersOf({ db, connectors }: CommandContext, tenant_id: string): Promise<PrinterView[]> {
  const asked = (await allLocations(db, tenant_id)).flatMap(
    ({ id: location_id }) =>
      connectors
        .printer(tenant_id, location_id)
        ?.answers()
        .then((answers) => ({ location_id, answers })) ?? [],
  );
  return Promise.all(asked);
}

export async function printTestLabel(
  { db, connectors }: CommandContext,
  tenant_id: string,
  location_id: string,
): Promise<void> {
  const printer = (await findLocation(db, tenant_id, location_id)) && connectors.printer(tenant_id, location_id);
  if (!printer) throw notFound('printer');
  await printer.print(TEST_LABEL).catch(() => {
    throw conflict('The printer does not answer. Is it switched on, and on the network?');
  });
}
