import { resolve } from 'node:path';
import { z } from 'zod';
import { baseUrl, httpUrl } from '../activities/connectors/settings.ts';
import { connectorVariables } from '../activities/connectors/variables.ts';
import { modelVariables } from '../activities/model/settings.ts';
import { platformVariables } from '../activities/services/setup/platforms.ts';
import { problemsOf } from '../policy/contracts/parse.ts';
import { refuseFields } from '../policy/refusal.ts';
import { deploymentVariables, wholeNumber } from './deployment-settings.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

export const installation = z.object({
  HOST: z.string().default('127.0.0.1').describe('Where the API listens'),
  PORT: wholeNumber(0, 65_535).default(8080).describe("The API's port"),
  PUBLIC_URL: baseUrl.describe(
    'Where customers and providers reach the API; its own address if unset. Links in messages need `https`',
  ),
  MAKEGOOD_DATA_DIR: z
    .string()
    .default('.makegood')
    .transform((path) => resolve(path))
    .describe("The embedded servers' data, and `demo.json`"),
  LOG_LEVEL: z
    .enum(['debug', 'info', 'warn', 'error', 'silent'])
    .default('info')
    .describe('`debug` adds a line per request'),
  RATE_LIMIT_PER_MINUTE: wholeNumber(1, 10_000_000)
    .default(30_000)
    .describe('Requests per key holder, in each API process'),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must be a postgres:// URL')
    .optional()
    .describe('Your own Postgres, 14 or later; the embedded one if unset. For TLS, add `?sslmode=verify-full`'),
  DATABASE_POOL_SIZE: wholeNumber(1, 500).default(20).describe('Connections per process'),
  TEMPORAL_ADDRESS: z
    .string()
    .regex(/^[^\s/]+:\d{1,5}$/, 'must be host:port')
    .optional()
    .describe('Your own Temporal, as `host:port`; the embedded one if unset'),
  TEMPORAL_NAMESPACE: z
    .string()
    .default('default')
    .describe('It must exist, and serve this installation alone. On Temporal Cloud it is `name.account`'),
  TEMPORAL_TASK_QUEUE: z.string().default('makegood').describe('The prefix of the `-live` and `-batch` queues'),
  TEMPORAL_UI_URL: httpUrl
    .optional()
    .describe("For links to Temporal Web; port 8233 of Temporal's host, or Temporal Cloud's own, if unset"),
  TEMPORAL_BINARY: z.string().optional().describe('The `temporal` program to embed'),
  ...deploymentVariables,
});

/** Each of these may also be set for one tenant, with its name in front: `SALLIE_ANTHROPIC_API_KEY`. */
export const perTenant = z.object({ ...modelVariables, ...connectorVariables, ...platformVariables });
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
