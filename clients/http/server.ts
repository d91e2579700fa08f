import { randomUUID } from 'node:crypto';
import cookie from '@fastify/cookie';
import swagger from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import fastify, { type FastifyBaseLogger, type FastifyInstance, LogController } from 'fastify';
import { jsonSchemaTransform, serializerCompiler, type ZodTypeProvider } from 'fastify-type-provider-zod';
import { readPackage } from '../../activities/files/package-root.ts';
import { LIMITS } from '../../policy/limits.ts';
import { CaseWaiter } from '../case-waiter.ts';
import type { Services } from '../services.ts';
import { serveSlack } from '../slack/index.ts';
import { guardRoutes } from './access.ts';
import type { HttpServices } from './api.ts';
import { serveConsole } from './console.ts';
import { type MonitoringSettings, serveMonitoring } from './monitoring.ts';
import { handleError, refuseUnreadable, sendProblem } from './problems.ts';
import { adminRoutes } from './routes/admin.ts';
import { backtestRoutes } from './routes/backtest.ts';
import { bookRoutes } from './routes/books.ts';
import { caseRoutes } from './routes/cases.ts';
import { changeRoutes } from './routes/changes.ts';
import { conversationRoutes } from './routes/conversations.ts';
import { credentialRoutes } from './routes/credentials.ts';
import { creditRoutes } from './routes/credit.ts';
import { customerRoutes } from './routes/customer.ts';
import { entryRoutes } from './routes/entries.ts';
import { fileRoutes } from './routes/files.ts';
import { importRoutes } from './routes/imports.ts';
import { issueRoutes } from './routes/issues.ts';
import { lateOrderRoutes } from './routes/late-orders.ts';
import { mcpRoutes } from './routes/mcp.ts';
import { messageRoutes } from './routes/messages.ts';
import { privacyRoutes } from './routes/privacy.ts';
import { providerWebhookRoutes } from './routes/provider-webhooks.ts';
import { recallRoutes } from './routes/recalls.ts';
import { reconciliationRoutes } from './routes/reconciliation.ts';
import { reportRoutes } from './routes/reports.ts';
import { retailRoutes } from './routes/retail.ts';
import { returnRoutes } from './routes/returns.ts';
import { sessionRoutes, signInRoutes } from './routes/sessions.ts';
import { settingsRoutes } from './routes/settings.ts';
import { setupRoutes } from './routes/setup.ts';
import { singleSignOnRoutes } from './routes/single-sign-on.ts';
import { substitutionRoutes } from './routes/substitutions.ts';
import { sweepRoutes } from './routes/sweeps.ts';
import { taskRoutes } from './routes/tasks.ts';
import { tillRoutes } from './routes/till.ts';
import { webhookDeliveryRoutes } from './routes/webhook-deliveries.ts';
import { webhookRoutes } from './routes/webhooks.ts';
import { refuseUnknownFields, validate } from './validation.ts';

const ROUTES = [
  returnRoutes,
  mcpRoutes,
  lateOrderRoutes,
  substitutionRoutes,
  conversationRoutes,
  sweepRoutes,
  caseRoutes,
  messageRoutes,
  taskRoutes,
  changeRoutes,
  issueRoutes,
  recallRoutes,
  entryRoutes,
  reportRoutes,
  retailRoutes,
  importRoutes,
  setupRoutes,
  privacyRoutes,
  creditRoutes,
  bookRoutes,
  reconciliationRoutes,
  fileRoutes,
  adminRoutes,
  credentialRoutes,
  sessionRoutes,
  settingsRoutes,
  webhookDeliveryRoutes,
  backtestRoutes,
  tillRoutes,
];

interface HttpSettings extends MonitoringSettings {
  TRUST_PROXY?: string;
  RATE_LIMIT_PER_MINUTE: number;
  PUBLIC_URL?: string;
  ofTenant(tenant_id: string): { ANTHROPIC_API_KEY?: string };
}

export async function createServer(services: Services, settings: HttpSettings): Promise<FastifyInstance> {
  const app = fastify({
    loggerInstance: services.log as FastifyBaseLogger,
    // Fastify would log each URL, and a customer's id in one may be a phone number.
    logController: new LogController({ disableRequestLogging: true }),
    genReqId: () => randomUUID(),
    trustProxy: settings.TRUST_PROXY,
    bodyLimit: LIMITS.body_bytes,
    routerOptions: { maxParamLength: 16_384 },
    clientErrorHandler: refuseUnreadable,
    frameworkErrors: (error, request, reply) => void handleError(error, request, reply),
  });
  app.setValidatorCompiler(validate);
  app.addHook('onRoute', refuseUnknownFields);
  app.setSerializerCompiler(serializerCompiler);
  app.setErrorHandler(handleError);
  app.setNotFoundHandler((_request, reply) => sendProblem(reply, 404, 'There is no such route; see /docs'));
  app.addContentTypeParser(
    'application/merge-patch+json',
    { parseAs: 'string' },
    app.getDefaultJsonParser('error', 'error'),
  );
  app.addHook('onResponse', async ({ log, method, routeOptions }, { statusCode, elapsedTime }) => {
    log.debug({ method, route: routeOptions.url, status: statusCode, ms: Math.round(elapsedTime) }, 'Answered');
  });

  serveMonitoring(app, services, settings);
  await serveOpenApi(app);
  await serveSlack(app, services);
  await serveConsole(app);
  app.addHook('onListen', async () => void (settings.PUBLIC_URL ??= app.listeningOrigin));
  await app.register((part) => webhookRoutes(part.withTypeProvider<ZodTypeProvider>(), services));
  await app.register(async (part) => providerWebhookRoutes(part.withTypeProvider<ZodTypeProvider>(), services));

  const waiter = new CaseWaiter(services.db);
  app.addHook('preClose', async () => waiter.close());
  const http: HttpServices = {
    ...services,
    waiter,
    publicUrl: () => settings.PUBLIC_URL ?? app.listeningOrigin,
    hasModel: (tenant_id) => settings.ofTenant(tenant_id).ANTHROPIC_API_KEY !== undefined,
  };
  await app.register(cookie);
  await app.register((part) => signInRoutes(part.withTypeProvider<ZodTypeProvider>(), http));
  await app.register((part) => singleSignOnRoutes(part.withTypeProvider<ZodTypeProvider>(), http));
  await app.register((part) => customerRoutes(part.withTypeProvider<ZodTypeProvider>(), http));
  await app.register(async (api) => {
    await guardRoutes(api, services.db, settings.RATE_LIMIT_PER_MINUTE);
    for (const addRoutes of ROUTES)
      await api.register(async (part) => addRoutes(part.withTypeProvider<ZodTypeProvider>(), http));
  });
  return app;
}

async function serveOpenApi(app: FastifyInstance): Promise<void> {
  const { version, description } = readPackage();
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Makegood', version, description },
      components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
    },
    transform: jsonSchemaTransform,
  });
  await app.register(swaggerUi, { routePrefix: '/docs' });
  app.get('/openapi.json', { schema: { hide: true } }, async () => app.swagger());
}
