import { createHash, timingSafeEqual } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Histogram, register, Registry } from 'prom-client';
import { serverVersion } from '../../activities/db/database.ts';
import { backlogMetrics } from '../background/backlog-metrics.ts';
import type { Services } from '../services.ts';
import { briefly } from '../temporal/client.ts';
import { sendProblem } from './problems.ts';
import { traceRequests } from './tracing.ts';

export interface MonitoringSettings {
  METRICS_TOKEN?: string;
  PUBLIC_URL?: string;
  TRUST_PROXY?: string;
  OTEL_EXPORTER_OTLP_ENDPOINT?: string;
}

type ScrapeSettings = MonitoringSettings & { proxied: boolean };
type Source = () => Promise<string>;

const ANSWER_WITHIN_MS = 2000;
const hidden = { schema: { hide: true } };

/** An API's health, metrics and traces. It accepts requests while Temporal is down, so it is ready without it. */
export function serveMonitoring(app: FastifyInstance, services: Services, settings: MonitoringSettings): void {
  if (settings.OTEL_EXPORTER_OTLP_ENDPOINT) traceRequests(app);
  serveHealth(app, services, { needs_temporal: false });
  const sources = [timeRequests(app), () => backlogMetrics(services)];
  serveMetrics(app, services, { ...settings, proxied: isProxied(settings) }, sources);
}

export function serveWorkerMonitoring(app: FastifyInstance, services: Services, settings: MonitoringSettings): void {
  serveHealth(app, services, { needs_temporal: true });
  serveMetrics(app, services, { ...settings, proxied: false }, []);
}

const answers = (check: PromiseLike<unknown>) =>
  Promise.race([check.then(() => true), setTimeout(ANSWER_WITHIN_MS, false, { ref: false })]).catch(() => false);

function serveHealth(app: FastifyInstance, services: Services, { needs_temporal }: { needs_temporal: boolean }): void {
  app.get('/healthz', hidden, async () => ({ alive: true }));
  app.get('/readyz', hidden, async (_request, reply) => {
    const [database, temporal] = await Promise.all([
      answers(serverVersion(services.db)),
      answers(briefly(services, () => services.temporal.workflowService.getSystemInfo({}), 1000)),
    ]);
    return reply.code(database && (temporal || !needs_temporal) ? 200 : 503).send({ database, temporal });
  });
}

/** By route and never by URL, which may hold a phone number. */
function timeRequests(app: FastifyInstance): Source {
  const registry = new Registry();
  const seconds = new Histogram({
    name: 'makegood_http_request_seconds',
    help: 'Time to answer a request, any wait for its case included',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60],
    registers: [registry],
  });
  app.addHook('onResponse', ({ method, routeOptions }, { statusCode, elapsedTime }, done) => {
    seconds.observe({ method, route: routeOptions.url ?? 'none', status: statusCode }, elapsedTime / 1000);
    done();
  });
  return () => registry.metrics();
}

function serveMetrics(app: FastifyInstance, services: Services, settings: ScrapeSettings, own: Source[]): void {
  const sources = [() => register.metrics(), ...own, ...(services.workerMetrics ? [services.workerMetrics] : [])];
  app.get('/metrics', hidden, async (request, reply) => {
    if (!mayScrape(request, settings))
      return sendProblem(reply, 401, 'Set METRICS_TOKEN, and send it as "Authorization: Bearer <token>"');
    return reply.type(register.contentType).send((await Promise.all(sources.map((read) => read()))).join('\n'));
  });
}

const digest = (text: string) => createHash('sha256').update(text).digest();

/** A proxy need not add any header, and nginx by default adds none, so its visitors would pass for this machine. */
const isProxied = ({ PUBLIC_URL, TRUST_PROXY }: MonitoringSettings): boolean =>
  Boolean(TRUST_PROXY) ||
  (PUBLIC_URL !== undefined && !/^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(PUBLIC_URL).hostname));

/** The figures span every tenant, so without a token they are for this machine alone, and not for a proxy on it. */
function mayScrape({ headers, socket }: FastifyRequest, { METRICS_TOKEN, proxied }: ScrapeSettings): boolean {
  if (METRICS_TOKEN) return timingSafeEqual(digest(headers.authorization ?? ''), digest(`Bearer ${METRICS_TOKEN}`));
  const is_local = /^(::1$|(::ffff:)?127\.)/.test(socket.remoteAddress ?? '');
  return is_local && !proxied && !['forwarded', 'x-forwarded-for', 'x-real-ip'].some((name) => name in headers);
}
