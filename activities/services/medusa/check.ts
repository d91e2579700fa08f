import type { Finding } from '../../../policy/finding.ts';
import { conflict, Refusal } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { fault, ok } from '../../connectors/findings.ts';
import { ownStore } from '../../connectors/stored/stores.ts';
import { checkImport, checkLocations } from '../mirror/check.ts';
import { type Medusa, MedusaError, readAll } from './client.ts';
import { CHANNELS, STORES } from './records.ts';

/** The store must sell in the tenant's currency, and be no other tenant's. Returns its name. */
export async function admitMedusa(medusa: Medusa, { id, policy: { currency } }: Tenant): Promise<string> {
  const { sales_channel_id, db, mirror } = medusa;
  const [store] = await readAll(medusa, STORES, {});
  if (!store?.supported_currencies.some(({ currency_code }) => currency_code === currency.toLowerCase()))
    throw conflict(`This Medusa does not sell in ${currency}, as ${id} does`);
  const [channel] = sales_channel_id ? await readAll(medusa, CHANNELS, { id: [sales_channel_id] }) : [store];
  if (!channel) throw conflict(`Medusa has no sales channel ${sales_channel_id}`);
  await ownStore(db, id, mirror.domain);
  return channel.name;
}

function explain(error: unknown): Finding[] {
  if (error instanceof Refusal)
    return [fault(error.message, "Correct the tenant's MEDUSA_ variables, each with the tenant's name in front")];
  if (!(error instanceof MedusaError)) throw error;
  if (error.code === 'HTTP_401')
    return [
      fault(
        'The key is refused',
        "Set MEDUSA_API_KEY to a secret key, from Settings in Medusa's admin. It starts with sk_",
      ),
    ];
  return [fault(error.message, "Set MEDUSA_URL to the address of Medusa's server, without /app or /admin")];
}

export async function checkMedusa(medusa: Medusa, tenant: Tenant): Promise<Finding[]> {
  const { mirror } = medusa;
  const fixes = {
    unfinished: tenant.demo
      ? 'A demo tenant imports nothing by itself. Use a real one'
      : 'It runs by itself while Makegood does. Ask again later',
    problems: 'Correct each in Medusa, and it is read again',
  };
  try {
    const name = await admitMedusa(medusa, tenant);
    return [
      ok(`The key is for ${name}`),
      ...(await checkLocations(mirror, await mirror.readLocations())),
      ...(await checkImport(mirror, fixes)),
    ];
  } catch (error) {
    return explain(error);
  }
}
