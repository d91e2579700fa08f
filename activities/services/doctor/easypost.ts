import { z } from 'zod';
import type { Finding } from '../../../policy/finding.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { answerTo, easyPost, type EasyPost } from '../../connectors/easypost/api.ts';
import type { EasyPostVariables } from '../../connectors/easypost/settings.ts';
import { fault, warning } from '../../connectors/findings.ts';
import { allLocations } from '../../core/retail/locations.ts';
import type { Db } from '../../db/database.ts';

const webhooks = z.object({ webhooks: z.array(z.object({ url: z.string(), disabled_at: z.string().nullish() })) });

/** Buys nothing. */
export async function checkEasyPost(db: Db, tenant: Tenant, given: EasyPostVariables, public_url?: string) {
  const account = easyPost(given);
  if (!account) return [];
  return [...(await checkAccount(account, tenant, public_url)), ...(await checkReturnAddress(db, tenant))];
}

async function checkAccount(account: EasyPost, tenant: Tenant, public_url = 'PUBLIC_URL'): Promise<Finding[]> {
  const listed = await answerTo(account.client.Webhook.all(), webhooks).catch((error: Error) => error);
  if (listed instanceof Error) return [fault(listed.message, 'Check EASYPOST_API_URL and the network')];
  if ('refused' in listed) return [fault(`The key is refused (${listed.refused})`, 'Check EASYPOST_API_KEY')];

  const findings: Finding[] = [{ status: 'ok', says: 'The key is accepted' }];
  if (account.test_mode && !tenant.demo)
    findings.push(warning('It is a test key, whose labels ship nothing', 'Use the production key'));
  const url = `${public_url}/webhooks/easypost/${tenant.id}`;
  const ours = listed.webhooks.find((webhook) => webhook.url === url);
  const unheard = 'so staff will not hear that a return has been delivered';
  if (!account.webhook_secret)
    findings.push(warning(`There is no webhook secret, ${unheard}`, 'Set EASYPOST_WEBHOOK_SECRET'));
  else if (!ours) findings.push(fault(`No webhook points here, ${unheard}`, `Add ${url} at EasyPost, with the secret`));
  else if (ours.disabled_at) findings.push(fault(`The webhook is disabled, ${unheard}`, 'Enable it at EasyPost'));
  return findings;
}

async function checkReturnAddress(db: Db, { id: tenant_id, policy }: Tenant): Promise<Finding[]> {
  const { return_location_id: chosen, return_phone } = policy.conversations;
  const locations = await allLocations(db, tenant_id);
  const lacking = (chosen ? [chosen] : locations.map(({ id }) => id)).filter(
    (wanted) => !locations.find(({ id }) => id === wanted)?.address,
  );
  const findings: Finding[] = [];
  if (lacking.length > 0) {
    const says = `No label can be bought for returns to ${lacking.join(', ')}, for want of an address`;
    findings.push((chosen ? fault : warning)(says, 'Give the location one, or set conversations.return_location_id'));
  }
  if (!return_phone)
    findings.push(warning('Some carriers sell no label without a phone number', 'Set conversations.return_phone'));
  return findings;
}
