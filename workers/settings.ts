import { resolve } from 'node:path';
import { z } from 'zod';
import { baseUrl } from '../activities/connectors/settings.ts';
import { connectorVariables } from '../activities/connectors/variables.ts';
import { modelVariables } from '../activities/model/settings.ts';
import { platformVariables } from '../activities/services/setup/platforms.ts';
import { problemsOf } from '../policy/contracts/parse.ts';
import { refuseFields } from '../policy/refusal.ts';
import { deploymentVariables, wholeNumber } from './deployment-settings.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

const installation = z.object({
  HOST: z.string().default('127.0.0.1'),
  PORT: wholeNumber(0, 65_535).default(8080),
  PUBLIC_URL: baseUrl,
  MAKEGOOD_DATA_DIR: z
    .string()
    .default('.makegood')
    .transform((path) => resolve(path)),
  LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  RATE_LIMIT_PER_MINUTE: wholeNumber(1, 10_000_000).default(30_000),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must be a postgres:// URL')
    .optional(),
  DATABASE_POOL_SIZE: wholeNumber(1, 500).default(20),
  TEMPORAL_ADDRESS: z
    .string()
    .regex(/^[^\s/]+:\d{1,5}$/, 'must be host:port')
    .optional(),
  TEMPORAL_NAMESPACE: z.string().default('default'),
  TEMPORAL_TASK_QUEUE: z.string().default('makegood'),
  TEMPORAL_UI_URL: z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }).optional(),
  TEMPORAL_BINARY: z.string().optional(),
  ...deploymentVariables,
});

/** Each of these may also be set for one tenant, with its name in front: `SALLIE_ANTHROPIC_API_KEY`. */
const perTenant = z.object({ ...modelVariables, ...connectorVariables, ...platformVariables });
export type TenantSettings = z.infer<typeof perTenant>;

export type Settings = z.infer<typeof installation> & TenantSettings & { ofTenant(tenant_id: string): TenantSettings };

/** Refuses wrong settings by name, and never repeats their values, which may be secret. */
export function readSettings(environment: Environment): Settings {
  const given = Object.fromEntries(Object.entries(environment).filter(([, value]) => value?.trim()));
  const settings = parseVariables(installation.extend(perTenant.shape), given);
  const tenants = new Map<string, TenantSettings>();

  function readTenant(tenant_id: string): TenantSettings {
    const prefix = `${tenant_id.toUpperCase().replaceAll('-', '_')}_`;
    const own = Object.entries(given).filter(([name]) => name.startsWith(prefix));
    const laidOver = {
      ...given,
      ...Object.fromEntries(own.map(([name, value]) => [name.slice(prefix.length), value])),
    };
    const read = parseVariables(perTenant, laidOver, prefix);
    tenants.set(tenant_id, read);
    return read;
  }
  return { ...settings, ofTenant: (tenant_id) => tenants.get(tenant_id) ?? readTenant(tenant_id) };
}

function parseVariables<Schema extends z.ZodType>(schema: Schema, given: Environment, prefix = ''): z.output<Schema> {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  throw refuseFields(problemsOf(parsed.error.issues).map(({ field, cause }) => ({ field: prefix + field, cause })));
}
