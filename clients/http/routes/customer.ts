import { readFile } from 'node:fs/promises';
import rateLimit from '@fastify/rate-limit';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { caseOfLink, type LinkedCase } from '../../../activities/core/outbox/customer-links.ts';
import { inLane } from '../../../activities/db/lanes.ts';
import { packagePath } from '../../../activities/files/package-root.ts';
import {
  noteShown,
  openVisitorChat,
  requireEmbeddingTenant,
} from '../../../activities/kinds/conversations/commands.ts';
import { rememberChoice } from '../../../activities/kinds/substitutions/commands.ts';
import {
  documentForCustomer,
  requireWantsPhotos,
  viewForCustomer,
  viewShop,
} from '../../../activities/services/cases/customer-view.ts';
import { sendCustomerEvent } from '../../../activities/services/cases/customer.ts';
import { waitQuery } from '../../../policy/contracts/cases.ts';
import {
  chatOpening,
  customerCase,
  customerEvent,
  messagesShown,
  shopFront,
} from '../../../policy/contracts/customer-page.ts';
import { Refusal } from '../../../policy/refusal.ts';
import { type Api, type HttpServices, idParams } from '../api.ts';
import { asMissingPage, sendConsolePage } from '../console.ts';
import { sendDownload } from '../downloads.ts';
import { bearerToken, CUSTOMER_PAGE, perMinute, takePhotos } from '../visitors.ts';
import { portalRoutes } from './portal.ts';

const tags = ['Customer page'];
const description = 'Send the token of the link as `Authorization: Bearer <token>`.';

const linkOf = (request: FastifyRequest) => request.getDecorator<LinkedCase | null>('link');

function requireLink(request: FastifyRequest): LinkedCase {
  const link = linkOf(request);
  if (!link) throw new Refusal('unauthenticated', 'This link is wrong or has expired');
  return link;
}

/** What needs no member of staff: the customer's page, and the chat in a shop's own site. */
export async function customerRoutes(api: Api, services: HttpServices): Promise<void> {
  api.addHook('onRequest', async (_request, reply) => void reply.header('cache-control', 'no-store'));
  api.get('/c', { schema: { hide: true } }, (_request, reply) => sendConsolePage(reply, [], CUSTOMER_PAGE));
  api.get('/embed.js', { schema: { hide: true } }, async (_request, reply) =>
    reply
      .type('text/javascript; charset=utf-8')
      .header('cache-control', 'max-age=3600')
      .send(await readFile(packagePath('dist/console/embed.js'))),
  );
  await api.register((part: Api) => visitorRoutes(part, services));
  await api.register((part: Api) => linkRoutes(part, services));
  await api.register((part: Api) => portalRoutes(part, services));
}

async function visitorRoutes(api: Api, services: HttpServices): Promise<void> {
  const { db, hasModel } = services;
  await api.register(rateLimit, { max: 600, timeWindow: '1 minute' });

  api.get('/chat/:id', { schema: { hide: true, params: idParams } }, async ({ params }, reply) => {
    const tenant = await requireEmbeddingTenant(db, params.id).catch(asMissingPage(reply));
    return sendConsolePage(reply, tenant?.policy.customer_page.embed_origins, CUSTOMER_PAGE);
  });
  api.get(
    '/v1/customer/shops/:id',
    { schema: { tags, summary: 'A shop whose chat is open', params: idParams, response: { 200: shopFront } } },
    async ({ params: { id } }) => viewShop(await requireEmbeddingTenant(db, id), hasModel(id)),
  );
  api.post(
    '/v1/customer/shops/:id/chats',
    {
      config: perMinute(20),
      schema: {
        tags,
        summary: 'Start a conversation as an unverified visitor',
        params: idParams,
        body: chatOpening,
        response: { 200: z.object({ token: z.string() }) },
      },
    },
    async ({ params, body }) => ({ token: await openVisitorChat(services, params.id, body) }),
  );
}

async function linkRoutes(api: Api, services: HttpServices): Promise<void> {
  const { db, waiter, hasModel } = services;
  const view = (link: LinkedCase) => viewForCustomer(db, link, viewShop(link.tenant, hasModel(link.tenant.id)));

  api.decorateRequest('link', null);
  api.addHook('onRequest', async (request) => {
    const token = bearerToken(request);
    request.setDecorator('link', (token && (await caseOfLink(db, token))) || null);
  });
  await api.register(rateLimit, { global: false, keyGenerator: (request) => linkOf(request)?.case.id ?? request.ip });
  // After the rate limit, and before any body is read.
  api.addHook('preParsing', async (request) => void requireLink(request));
  api.addHook('preHandler', (request, _reply, done) => inLane(requireLink(request).tenant.id, 'visitor', done));

  api.get(
    '/v1/customer/case',
    {
      config: perMinute(180),
      schema: { tags, description, summary: 'The case that a link opens', response: { 200: customerCase } },
    },
    (request) => view(requireLink(request)),
  );
  api.post(
    '/v1/customer/case/events',
    {
      config: perMinute(20),
      schema: {
        tags,
        description,
        summary: 'Write, choose, send photos, or change a return',
        body: customerEvent,
        querystring: waitQuery,
        response: { 200: customerCase },
      },
    },
    async (request) => {
      const link = requireLink(request);
      await sendCustomerEvent(services, link.case.id, request.body);
      if (request.query.wait) await waiter.atRest(link.case.id, request.query.wait);
      return view(link);
    },
  );
  api.post(
    '/v1/customer/case/shown',
    {
      config: perMinute(60),
      schema: {
        tags,
        description,
        summary: 'Say how far the messages have been shown, so that no answer follows by email or text',
        body: messagesShown,
        response: { 200: z.object({}) },
      },
    },
    async (request) => {
      await noteShown(services, requireLink(request).case.id, new Date(request.body.until));
      return {};
    },
  );
  api.put(
    '/v1/customer/case/saved-choice',
    {
      config: perMinute(30),
      schema: {
        tags,
        description,
        summary: 'Do the same, without asking, the next time that this product is missing',
        body: z.object({ remember: z.boolean() }),
        response: { 200: z.object({}) },
      },
    },
    async (request) => {
      await rememberChoice(db, requireLink(request).case, request.body.remember);
      return {};
    },
  );
  api.get(
    '/v1/customer/case/documents/:id',
    {
      config: perMinute(30),
      schema: { tags, description, summary: "The case's label, proof or credit note", params: idParams },
    },
    async (request, reply) => {
      const file = await documentForCustomer(db, requireLink(request).case, request.params.id);
      return sendDownload(reply, { ...file, content: file.bytes });
    },
  );

  await takePhotos(api, services, '/v1/customer/case/photos', { tags, description }, async (request) => {
    const link = requireLink(request);
    await requireWantsPhotos(db, link.case);
    return link.case;
  });
}
