import { isWhatsAppUser } from '../../../policy/contacts.ts';
import type { Contact } from '../../../policy/contracts/cases.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { Channel, MessageRow, StaffRecipient } from '../../connectors/capabilities/message.ts';
import type { Transport, Transports } from '../../connectors/capabilities/messaging.ts';
import type { Db } from '../../db/database.ts';
import { staffAddresses } from '../outbox/staff-addresses.ts';

export interface Route {
  channel: Channel;
  address: string;
  transport: Transport;
}

/** `local` is the channel that the local transport stands in for. It reaches nobody, so only a demo tenant has it. */
export type Routing = { routes: Route[] } | { local: string };

export async function routingOf(db: Db, tenant: Tenant, message: MessageRow, transports: Transports): Promise<Routing> {
  if (message.audience === 'staff') {
    const routes = await staffRoutes(db, tenant, message, transports);
    return routes.length === 0 && tenant.demo ? { local: 'staff' } : { routes };
  }
  const channels: Channel[] = message.audience === 'supplier' ? ['email'] : customerChannels(tenant, message);
  const addresses = channels.flatMap((channel) => {
    const address = addressOn(channel, message.recipient);
    return address ? [{ channel, address }] : [];
  });
  const [first] = addresses;
  if (first && tenant.demo && !channels.some((channel) => transports[channel])) return { local: first.channel };
  return { routes: routesTo(addresses, transports) };
}

const routesTo = (addresses: Omit<Route, 'transport'>[], transports: Transports): Route[] =>
  addresses.flatMap(({ channel, address }) => {
    const transport = transports[channel];
    return transport ? [{ channel, address, transport }] : [];
  });

/** The policy's order, except that a preferred channel comes first, and then email if there is a file to attach. */
function customerChannels({ policy }: Tenant, { preferred_channel, file_ids }: MessageRow): Channel[] {
  const { channels } = policy.messages;
  const preferred = preferred_channel === null || preferred_channel === 'api' ? [] : [preferred_channel];
  const attaching = channels.filter((channel) => channel === 'email' && file_ids.length > 0);
  return [...new Set([...preferred, ...attaching, ...channels])];
}

function addressOn(channel: Channel, { email, phone }: Contact) {
  if (channel === 'email') return email;
  return channel === 'whatsapp' || (channel === 'sms' && !isWhatsAppUser(phone ?? '')) ? phone : null;
}

async function staffRoutes(
  db: Db,
  tenant: Tenant,
  { recipient, preferred_channel, approval_id }: MessageRow & { recipient: StaffRecipient },
  transports: Transports,
): Promise<Route[]> {
  const routes = routesTo(await staffAddresses(db, tenant.id, recipient, transports), transports);
  // Only Slack has buttons to decide an approval with.
  const first = preferred_channel ?? (approval_id === null ? null : 'slack');
  return routes.toSorted((a, b) => Number(b.channel === first) - Number(a.channel === first));
}
