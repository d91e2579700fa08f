import { addressInWords } from '../../../policy/messages/goods.ts';
import type { Db } from '../../db/database.ts';
import { hashOf } from '../../files/hashes.ts';

// A customer may change an address with us before the shop's own system has heard of it. Until it has, what that
// system sends must not undo the change. Only hashes of the old addresses are kept.

type Table = 'orders' | 'customers';
type Address = Parameters<typeof addressInWords>[0] | null | undefined;
interface Key {
  tenant_id: string;
  id: string;
}

const fingerprint = (address: Address) => hashOf(address ? addressInWords(address).toLowerCase() : '');

export async function supersedeAddress(trx: Db, table: Table, key: Key, old: Address): Promise<void> {
  const superseded_addresses = trx.raw('array_append(superseded_addresses, ?)', [fingerprint(old)]);
  await trx(table).where(key).update({ superseded_addresses });
}

/** Whether the stored address stays. Any address but an old one shows that the sender has caught up, and is taken. */
export async function keepsChangedAddress(trx: Db, table: Table, key: Key, sent: Address): Promise<boolean> {
  const [superseded = []] = await trx(table).where(key).pluck<string[][]>('superseded_addresses');
  if (superseded.length === 0) return false;
  if (!sent || superseded.includes(fingerprint(sent))) return true;
  await trx(table)
    .where(key)
    .update({ superseded_addresses: trx.raw("'{}'") });
  return false;
}
