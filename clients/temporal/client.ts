import { setImmediate, setTimeout } from 'node:timers/promises';
import {
  Client,
  Connection,
  type ConnectionOptions,
  defaultGrpcRetryOptions,
  isGrpcServiceError,
  makeGrpcRetryInterceptor,
} from '@temporalio/client';
import { Refusal } from '../../policy/refusal.ts';
import { SEARCH_ATTRIBUTES } from '../../workflows/signals.ts';
import type { Services } from '../services.ts';
import { traceHeader } from './trace-header.ts';

type Access = Pick<ConnectionOptions, 'tls' | 'apiKey'>;

const KEYWORD = 2;
const GRPC = { NOT_FOUND: 5, PERMISSION_DENIED: 7, UNAUTHENTICATED: 16 };
const LEARN_WITHIN_MS = 90_000;
const CHECK_WITHIN_MS = 5000;

/** Why Temporal cannot be used, and what to do about it. */
export class TemporalFault extends Refusal {
  readonly says: string;
  readonly fix: string;
  /** It may pass by itself. */
  readonly outage: boolean;

  constructor(says: string, fix: string, { outage = false } = {}) {
    super('invalid', `${says}. ${fix}.`);
    this.says = says;
    this.fix = fix;
    this.outage = outage;
  }
}

const isTlsFault = ({ details }: { details: string }) => /certificate|altnames|SSL routines/i.test(details);

/**
 * The SDK's retries, with two exceptions. A TLS fault is final, or its cause would be lost behind a timeout. And they
 * can be ended, because one that falls due after the connection has closed throws where nothing can catch it.
 */
function retries() {
  const usual = defaultGrpcRetryOptions();
  let ending = false;
  let last_due_ms = 0;
  return {
    interceptor: makeGrpcRetryInterceptor({
      retryableDecider: (attempt, status) => !ending && !isTlsFault(status) && usual.retryableDecider(attempt, status),
      delayFunction(attempt, status) {
        const delay_ms = usual.delayFunction(attempt, status);
        last_due_ms = Math.max(last_due_ms, Date.now() + delay_ms);
        return delay_ms;
      },
    }),
    async end(): Promise<void> {
      ending = true;
      while (Date.now() <= last_due_ms) await setTimeout(last_due_ms - Date.now());
      // Timers count from the start of a busy tick, so only a whole turn of the loop ensures that the retry has run.
      await setImmediate().then(() => setImmediate());
    },
  };
}

/** Connects with its first call, so it can be made while Temporal is down. */
export function openTemporal(address: string, namespace: string, access: Access = {}): Client {
  const retrying = retries();
  const connection = Connection.lazy({
    address,
    ...access,
    interceptors: [retrying.interceptor],
    // Temporal Cloud routes a call that carries an API key by this header.
    metadata: { 'temporal-namespace': namespace },
    // gRPC would otherwise wait up to two minutes before it noticed that Temporal is back.
    channelArgs: { 'grpc.max_reconnect_backoff_ms': 2000 },
  });
  const close = connection.close.bind(connection);
  connection.close = () => retrying.end().then(close);
  return new Client({ connection, namespace, interceptors: { workflow: [traceHeader] } });
}

export async function connectTemporal(address: string, namespace: string, access: Access = {}): Promise<Client> {
  const client = openTemporal(address, namespace, access);
  try {
    await checkNamespace(client);
    return client;
  } catch (error) {
    await client.connection.close();
    throw error;
  }
}

/** Throws a `TemporalFault` unless Temporal answers, accepts our credentials and has the namespace. */
export async function checkNamespace(client: Client): Promise<void> {
  const { namespace } = client.options;
  const { address } = (client.connection as Connection).options;
  try {
    await client.withDeadline(Date.now() + CHECK_WITHIN_MS, () =>
      client.workflowService.describeNamespace({ namespace }),
    );
  } catch (error) {
    if (!isGrpcServiceError(error)) throw error;
    const code: number = error.code;
    if (code === GRPC.NOT_FOUND)
      throw new TemporalFault(`Temporal has no namespace ${namespace}`, 'Create it, or correct TEMPORAL_NAMESPACE');
    if (code === GRPC.UNAUTHENTICATED || code === GRPC.PERMISSION_DENIED) {
      throw new TemporalFault(
        `Temporal does not let us into the namespace ${namespace}`,
        'Check TEMPORAL_API_KEY or the client certificate, and TEMPORAL_NAMESPACE',
      );
    }
    if (isTlsFault(error)) {
      throw new TemporalFault(
        `TLS with ${address} fails (${lastCause(error.details)})`,
        'Check TEMPORAL_TLS and the TEMPORAL_TLS_ variables',
      );
    }
    throw new TemporalFault(
      `Temporal does not answer at ${address}`,
      'Check TEMPORAL_ADDRESS, that Temporal runs, and whether it wants TLS or a client certificate',
      { outage: true },
    );
  }
}

const lastCause = (details: string) => details.replace(/^.*Last error: (Error: )?|\.?\s*Resolution note:.*$/gs, '');

/** Asks by a query, which is all that Temporal Cloud allows a namespace's own credentials. */
export async function missingSearchAttributes(client: Client): Promise<string[]> {
  const missing = [];
  for (const { name } of Object.values(SEARCH_ATTRIBUTES)) {
    try {
      await client.withDeadline(Date.now() + CHECK_WITHIN_MS, () =>
        client.workflowService.countWorkflowExecutions({ namespace: client.options.namespace, query: `${name} = '-'` }),
      );
    } catch (error) {
      if (!isGrpcServiceError(error) || !error.details.includes(name)) throw error;
      missing.push(name);
    }
  }
  return missing;
}

export const lacksSearchAttributes = (namespace: string, names: string[]): TemporalFault =>
  new TemporalFault(
    `The namespace ${namespace} lacks the search attributes ${names.join(', ')}`,
    'Have its owner add them with the type Keyword. On Temporal Cloud, where no client may: ' +
      `tcld namespace search-attributes add --namespace ${namespace} ` +
      names.map((name) => `--search-attribute ${name}=Keyword`).join(' '),
  );

/** Adds the search attributes that the namespace lacks. Temporal refuses to start a workflow with unknown ones. */
export async function registerSearchAttributes(client: Client): Promise<void> {
  const { namespace } = client.options;
  const missing = await missingSearchAttributes(client);
  if (missing.length === 0) return;
  const { operatorService } = client.connection as Connection;
  const searchAttributes = Object.fromEntries(missing.map((name) => [name, KEYWORD]));
  try {
    await operatorService.addSearchAttributes({ namespace, searchAttributes });
  } catch {
    // Another instance may have added them at the same moment.
    const listed = await operatorService.listSearchAttributes({ namespace }).catch(() => undefined);
    if (!missing.every((name) => listed?.customAttributes[name])) throw lacksSearchAttributes(namespace, missing);
  }
  // The server's caches learn of them a little later.
  const deadline_ms = Date.now() + LEARN_WITHIN_MS;
  while ((await missingSearchAttributes(client)).length > 0) {
    if (Date.now() > deadline_ms) throw lacksSearchAttributes(namespace, missing);
    await setTimeout(200);
  }
}

/** Gives up soon, so that nothing queues up behind a Temporal that is down. */
export const briefly = <Result>(
  { temporal }: Services,
  call: () => Promise<Result>,
  within_ms = 5000,
): Promise<Result> => temporal.withDeadline(Date.now() + within_ms, call);
