import { APIError } from '@anthropic-ai/sdk';
import type { Finding } from '../../policy/finding.ts';
import { fault, ok } from '../connectors/findings.ts';
import { connect } from './anthropic.ts';
import { factsOf } from './models.ts';
import type { ModelSettings } from './settings.ts';

/** Looks each model up by name, which costs no tokens and so says nothing about the account's credit. */
export async function checkAnthropic(settings: ModelSettings): Promise<Finding[]> {
  if (!settings.api_key) return [{ status: 'ok', says: 'No key is set, so the offline model answers' }];
  const client = connect(settings.api_key, settings, 10_000);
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
  if (statuses.includes(400)) {
    return settings.workspace_id
      ? [fault('The workspace is refused (400)', "Copy ANTHROPIC_WORKSPACE_ID from Anthropic's console")]
      : [fault('The request is refused (400), as it is for a key that spans workspaces', 'Set ANTHROPIC_WORKSPACE_ID')];
  }
  if (statuses.some((status) => status !== 200 && status !== 404)) {
    return [{ status: 'fault', says: 'No usable answer', fix: 'Check ANTHROPIC_API_URL and the network' }];
  }
  const unknown = names.filter((_, index) => statuses[index] === 404);
  return unknown.length === 0
    ? [
        ok(`The key works, and all ${names.length} models exist`),
        ...names.filter((name) => factsOf(name).needs_retention).map(retention),
      ]
    : [{ status: 'fault', says: `There is no model ${unknown.join(' or ')}`, fix: 'Correct the MODEL_ variables' }];
}

const retention = (name: string) =>
  ok(`${name} needs 30-day data retention, and answers 400 without. doctor --live tries it`);
