import { staffAudience } from '../../../policy/contracts/retail.ts';
import type { Finding } from '../../../policy/finding.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { fault, ok } from '../../connectors/findings.ts';
import { STAFF_CHANNELS, staffAddresses, type StaffSenders } from '../../core/outbox/staff-addresses.ts';
import { allLocations } from '../../core/retail/locations.ts';
import type { Db } from '../../db/database.ts';

const AUDIENCES = staffAudience.options.filter((role) => role !== 'integration' && role !== 'finance');

/** Asks what delivery would ask, for each role at each location and for work that has none. */
export async function checkStaff(db: Db, { id, demo }: Tenant, senders: StaffSenders): Promise<Finding[]> {
  const places = new Map<string, string[]>();
  for (const location_id of [null, ...(await allLocations(db, id)).map((location) => location.id)]) {
    const unreached = [];
    for (const role of AUDIENCES)
      if ((await staffAddresses(db, id, { role, location_id }, senders)).length === 0) unreached.push(role);
    const roles = unreached.join(', ');
    if (roles) places.set(roles, [...(places.get(roles) ?? []), location_id ?? 'work without a location']);
  }
  if (places.size === 0) return [ok('Every role is reached, at every location and without one')];
  if (demo) return [ok('The local transport stands in where no channel is named')];

  const naming = "messages.staff_channels in the policy, such as { admin: { email: 'you@shop.example' } }";
  const fix = STAFF_CHANNELS.some((channel) => senders[channel])
    ? `Set ${naming}`
    : `Set the SLACK_, SMTP_ or TELEGRAM_ variables, and ${naming}`;
  return [...places].map(([roles, where]) => fault(`No alert reaches ${roles} for: ${where.join(', ')}`, fix));
}
