import { loadTenant } from '../../activities/core/tenants/policies.ts';
import type { ConnectorHealth } from '../../policy/contracts/settings.ts';
import type { Services } from '../services.ts';
import { briefly } from './client.ts';

export async function connectorHealth(services: Services, tenant_id: string): Promise<ConnectorHealth[]> {
  const tenant = await loadTenant(services.db, tenant_id);
  const [connectors, temporal] = await Promise.all([
    services.checkTenant(tenant),
    briefly(services, () => services.temporal.workflowService.getSystemInfo({})).then(
      ({ serverVersion }) => ({ status: 'ok' as const, says: `Version ${serverVersion} answers` }),
      () => ({
        status: 'fault' as const,
        says: 'No answer, so requests are kept until it is back',
        fix: 'Run makegood doctor',
      }),
    ),
  ]);
  return Object.entries({ Temporal: [temporal], ...connectors }).map(([name, findings]) => ({
    name,
    findings: findings ?? [],
  }));
}
