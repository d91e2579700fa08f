import type { Finding } from '../../../policy/finding.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { numberClaim, twilioAccount } from '../../connectors/twilio/account.ts';
import type { ConnectorSettings } from '../../connectors/variables.ts';
import { bindAddress, releaseNumbers } from '../../core/outbox/bound-addresses.ts';
import type { Db } from '../../db/database.ts';
import { gapsIn, TWILIO_SENDER } from './gaps.ts';

export interface SetupFault extends Finding {
  connector: string;
  tenant_id: string;
}

function numbersOf(settings: ConnectorSettings, tenant_id: string): string[] {
  const senders = twilioAccount(tenant_id, settings.ofTenant(tenant_id), () => undefined)?.senders ?? {};
  return [...new Set(Object.values(senders).filter(Boolean))];
}

/** What is wrong with the settings themselves: a connector that is half set, or a number that two tenants share. */
export function setupFaults(settings: ConnectorSettings, tenants: Tenant[]): SetupFault[] {
  const numbers = new Map(tenants.map(({ id }) => [id, numbersOf(settings, id)]));
  // One account may be set for all, with numbers for only some of them.
  const any_number = [...numbers.values()].some((own) => own.length > 0);

  return tenants.flatMap(({ id: tenant_id, demo }) => {
    const gaps = gapsIn(settings.ofTenant(tenant_id))
      .filter(({ missing }) => !(any_number && missing.join() === TWILIO_SENDER))
      .map(({ connector, missing }) => ({
        connector,
        says: 'Only some of its variables are set, so it is off',
        fix: `Set ${missing.join(' and ')}`,
      }));
    const shared = (numbers.get(tenant_id) ?? [])
      .filter(
        (number) => !demo && tenants.some((t) => t.id !== tenant_id && !t.demo && numbers.get(t.id)?.includes(number)),
      )
      .map((number) => ({
        connector: 'Twilio',
        says: `${number} is set for more than one tenant, and only one of them can send from it`,
        fix: "Give each tenant its own number, with the tenant's name in front of the variable",
      }));
    return [...gaps, ...shared].map((fault) => ({ ...fault, status: 'fault' as const, tenant_id }));
  });
}

/** At start. A number that the settings have moved from one tenant to another changes hands here. */
export async function claimNumbers(db: Db, settings: ConnectorSettings, tenants: Tenant[]): Promise<void> {
  const claims = (tenant_id: string) => numbersOf(settings, tenant_id).map(numberClaim);
  for (const { id } of tenants) await releaseNumbers(db, id, claims(id));
  for (const tenant of tenants) for (const claim of claims(tenant.id)) await bindAddress(db, tenant, claim);
}

/** One line for each fault, naming the tenants that have it. */
export function describeFaults(faults: SetupFault[]): string[] {
  const tenants = new Map<string, string[]>();
  for (const { connector, says, fix, tenant_id } of faults) {
    const line = `${connector}: ${says}. ${fix}`;
    tenants.set(line, [...(tenants.get(line) ?? []), tenant_id]);
  }
  return [...tenants].map(([line, ids]) => `${line} (${ids.join(', ')}).`);
}
