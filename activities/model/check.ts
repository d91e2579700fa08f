import { APIError } from '@anthropic-ai/sdk';
import type { Finding } from '../../policy/finding.ts';
import { connect } from './anthropic.ts';
import type { ModelSettings } from './settings.ts';

/** Looks each model up by name, which costs no tokens and so says nothing about the account's credit. */
export async function checkAnthropic(settings: ModelSettings): Promise<Finding[]> {
  if (!settings.api_key) return [{ status: 'ok', says: 'No key is set, so the offline model answers' }];
  const client = connect(settings.api_key, settings);
  const names = [...new Set(Object.values(settings.tiers).flatMap(({ model, fallback }) => [model, fallback]))];
  const statuses = await Promise.all(
    names.map((name) =>
      client.models.retrieve(name).then(
        () => 200,
        (error: unknown) => (error instanceof APIError ? (error.status as number | undefined) : undefined),
      ),
    ),
  );

  if (statuses.some((status) => status === 401 || status === 403)) {
    return [{ status: 'fault', says: 'The key is refused', fix: "Copy ANTHROPIC_API_KEY from Anthropic's console" }];
  }
  if (statuses.some((status) => status !== 200 && status !== 404)) {
    return [{ status: 'fault', says: 'No usable answer', fix: 'Check ANTHROPIC_API_URL and the network' }];
  }
  const unknown = names.filter((_, index) => statuses[index] === 404);
  return unknown.length === 0
    ? [{ status: 'ok', says: `The key works, and all ${names.length} models exist` }]
    : [{ status: 'fault', says: `There is no model ${unknown.join(' or ')}`, fix: 'Correct the MODEL_ variables' }];
}
