import { derivedId } from '../../files/hashes.ts';
import type { Carrier } from '../capabilities/carrier.ts';

const name = 'Sandbox carrier';

/** Stands in for a carrier in the demo tenants. It knows of a shipment only what the retailer has put on its order. */
export const sandboxCarrier: Carrier = {
  name,
  sandbox: true,
  track: async (shipment) => shipment,
  prepareReturn: async ({ key }) => ({ shipment_ref: `SANDBOX-${derivedId(key).slice(0, 12).toUpperCase()}` }),
  buyLabel: async (tracking_number) => ({ carrier: name, tracking_number, sandbox: true, printable: null }),
};
