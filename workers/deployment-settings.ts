import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import type { ConnectionOptions } from '@temporalio/client';
import { z } from 'zod';
import { httpUrl } from '../activities/connectors/settings.ts';
import { refuseField } from '../policy/refusal.ts';

export const wholeNumber = (least: number, most: number) => {
  const error = `must be a whole number from ${least} to ${most}`;
  return z.coerce.number(error).int(error).min(least, error).max(most, error);
};

const token = z
  .string()
  .trim()
  .regex(/^[!-~]+$/, 'must be one word of ASCII characters');

const proxy = z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6(), z.enum(['loopback', 'uniquelocal'])]);

/** Those of Temporal are named as its own command line names them. */
export const deploymentVariables = {
  WORKER_PORT: wholeNumber(0, 65_535).optional().describe('Where `makegood worker` serves its health and metrics'),
  TRUST_PROXY: z
    .string()
    .refine(
      (list) => list.split(',').every((entry) => proxy.safeParse(entry.trim()).success),
      'must be addresses or ranges with commas between them, such as 10.0.0.0/8',
    )
    .optional()
    .describe(
      "Your proxies' addresses or ranges, `loopback` or `uniquelocal`, with commas. Without it, all visitors behind a proxy share one rate limit",
    ),
  METRICS_TOKEN: token
    .optional()
    .describe(
      'The bearer token for `/metrics`. Without it, only direct requests from the same machine get them, and none do with `TRUST_PROXY` or a public `PUBLIC_URL`',
    ),
  OTEL_EXPORTER_OTLP_ENDPOINT: httpUrl
    .optional()
    .describe('Turns traces on. The other standard `OTEL_` variables apply'),
  TEMPORAL_API_KEY: token.optional().describe('Read at the start, as certificates are, so restart after you rotate it'),
  TEMPORAL_TLS: z
    .stringbool('must be true or false')
    .optional()
    .describe('`true` or `false`. A key or any other TLS setting turns it on'),
  TEMPORAL_TLS_CLIENT_CERT_PATH: z.string().optional().describe('For mTLS: a PEM file'),
  TEMPORAL_TLS_CLIENT_KEY_PATH: z.string().optional().describe('For mTLS: a PEM file, without a passphrase'),
  TEMPORAL_TLS_SERVER_CA_CERT_PATH: z.string().optional().describe("A private authority's certificate"),
  TEMPORAL_TLS_SERVER_NAME: z
    .string()
    .optional()
    .describe("The name on Temporal's certificate, if it differs from the address"),
};
type Variables = z.infer<z.ZodObject<typeof deploymentVariables>>;

/** How the client and the workers both prove themselves to Temporal. */
export type TemporalAccess = Pick<ConnectionOptions, 'tls'> & { apiKey?: string };

/** A key or any TLS setting turns TLS on, unless `TEMPORAL_TLS` says otherwise. */
export function temporalAccess(settings: Variables): TemporalAccess {
  const { TEMPORAL_API_KEY: apiKey, TEMPORAL_TLS_SERVER_NAME: serverNameOverride } = settings;
  const serverRootCACertificate = readPem(settings, 'TEMPORAL_TLS_SERVER_CA_CERT_PATH', 'CERTIFICATE');
  const clientCertPair = readClientPair(settings);
  const for_tls = [serverNameOverride, serverRootCACertificate, clientCertPair].some(Boolean);
  if (for_tls && settings.TEMPORAL_TLS === false)
    throw refuseField('TEMPORAL_TLS', 'is off, although other TEMPORAL_TLS_ variables are set');
  const secure = settings.TEMPORAL_TLS ?? (for_tls || apiKey !== undefined);
  return { apiKey, tls: secure && { serverNameOverride, serverRootCACertificate, clientCertPair } };
}

function readClientPair(settings: Variables): { crt: Buffer; key: Buffer } | undefined {
  const crt = readPem(settings, 'TEMPORAL_TLS_CLIENT_CERT_PATH', 'CERTIFICATE');
  const key = readPem(settings, 'TEMPORAL_TLS_CLIENT_KEY_PATH', 'PRIVATE KEY');
  if (!crt && !key) return undefined;
  if (!crt) throw refuseField('TEMPORAL_TLS_CLIENT_CERT_PATH', 'must be set too, for a client key');
  if (!key) throw refuseField('TEMPORAL_TLS_CLIENT_KEY_PATH', 'must be set too, for a client certificate');
  try {
    createSecureContext({ cert: crt, key });
  } catch {
    throw refuseField('TEMPORAL_TLS_CLIENT_KEY_PATH', "must be the client certificate's key, without a passphrase");
  }
  return { crt, key };
}

function readPem(settings: Variables, name: keyof Variables & `${string}_PATH`, label: string): Buffer | undefined {
  const path = settings[name];
  if (path === undefined) return undefined;
  let pem: Buffer;
  try {
    pem = readFileSync(path);
  } catch (error) {
    throw refuseField(name, `cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
  if (!pem.includes(`${label}-----`)) throw refuseField(name, `must be a ${label.toLowerCase()} in PEM format`);
  return pem;
}
