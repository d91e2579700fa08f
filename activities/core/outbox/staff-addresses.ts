import { email } from '../../../policy/contracts/common.ts';
import type { StaffAudience, StaffChannels } from '../../../policy/contracts/retail.ts';
import { worksAt } from '../../../policy/staff/permissions.ts';
import type { StaffRecipient } from '../../connectors/capabilities/message.ts';
import type { Db } from '../../db/database.ts';
import { allLocations, findLocation } from '../retail/locations.ts';
import { loadTenant } from '../tenants/policies.ts';
import { staffWithRoles } from '../tenants/staff.ts';

export const STAFF_CHANNELS = ['slack', 'telegram', 'email'] as const;
type StaffChannel = (typeof STAFF_CHANNELS)[number];
type Named = NonNullable<StaffChannels[StaffAudience]>;
type Whom = Pick<StaffRecipient, 'role' | 'location_id'>;

/** The channels that are set up. */
export type StaffSenders = Partial<Record<StaffChannel, { default_address?: string }>>;

/** Where a message for this role goes, best first. Empty if nobody would read it. */
export async function staffAddresses(
  db: Db,
  tenant_id: string,
  whom: Whom,
  senders: StaffSenders,
): Promise<{ channel: StaffChannel; address: string }[]> {
  const channels = STAFF_CHANNELS.filter((channel) => senders[channel]);
  if (channels.length === 0) return [];
  const usable = (addressOn: (channel: StaffChannel) => string | undefined) =>
    channels.flatMap((channel) => {
      const address = addressOn(channel);
      return address ? [{ channel, address }] : [];
    });
  const defaults = usable((channel) => senders[channel]?.default_address);

  for await (const named of defaults.length > 0 ? namedFor(db, tenant_id, whom) : anyoneFor(db, tenant_id, whom)) {
    const found = usable((channel) => named?.[channel]);
    if (found.length > 0) return [...found, ...defaults.filter(({ channel }) => !named?.[channel])];
  }
  return defaults;
}

/** By the policy in force, so that a case that already waits uses an address that was added since. */
async function* namedFor(db: Db, tenant_id: string, { role, location_id }: Whom): AsyncGenerator<Named | undefined> {
  if (location_id !== null) yield (await findLocation(db, tenant_id, location_id))?.staff_channels[role];
  yield (await loadTenant(db, tenant_id)).policy.messages.staff_channels?.[role];
}

/** Every address that we know for the role, then for those above it. One store's work never goes to another's staff. */
async function* anyoneFor(db: Db, tenant_id: string, whom: Whom): AsyncGenerator<Named | undefined> {
  const { location_id } = whom;
  const above = whom.role === 'admin' ? (['admin', 'supervisor'] as const) : (['supervisor', 'admin'] as const);
  for (const role of new Set([whom.role, ...above])) {
    yield* namedFor(db, tenant_id, { role, location_id });
    if (location_id === null || role === 'admin') {
      const locations = await allLocations(db, tenant_id);
      const online_first = locations.toSorted((a, b) => Number(b.kind === 'online') - Number(a.kind === 'online'));
      yield* online_first.map(({ staff_channels }) => staff_channels[role]);
    }
    // Many sign in with their email address.
    for (const staff of role === 'floor' ? [] : await staffWithRoles(db, tenant_id, [role]))
      if (worksAt(staff, location_id)) yield { email: email.safeParse(staff.id).data };
  }
}

/** Every address on this channel that the policy or a location names. */
export async function namedAddresses(db: Db, tenant_id: string, channel: StaffChannel): Promise<string[]> {
  const [{ policy }, locations] = await Promise.all([loadTenant(db, tenant_id), allLocations(db, tenant_id)]);
  const named = [policy.messages, ...locations].flatMap(({ staff_channels = {} }) => Object.values(staff_channels));
  return [...new Set(named.flatMap((addresses) => addresses[channel] ?? []))].toSorted();
}
