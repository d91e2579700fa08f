import rateLimit from '@fastify/rate-limit';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { inLane } from '../../../activities/db/lanes.ts';
import { checkPhotos } from '../../../activities/kinds/returns/queries.ts';
import { viewShop } from '../../../activities/services/cases/customer-view.ts';
import { openInPortal, quoteInPortal, viewPortalOrder } from '../../../activities/services/portal/returns.ts';
import {
  beginVisit,
  requirePortal,
  requireVisit,
  sendsCodes,
  uploaderIn,
  verifyVisit,
  type Visit,
} from '../../../activities/services/portal/visits.ts';
import { waitQuery } from '../../../policy/contracts/cases.ts';
import {
  portalCode,
  portalFront,
  portalKnock,
  portalOrder,
  portalQuote,
  portalReturn,
  portalWish,
} from '../../../policy/contracts/portal.ts';
import { photoCheck, photoCheckInput } from '../../../policy/contracts/till.ts';
import { withdrawalTerms } from '../../../policy/returns/withdrawal.ts';
import { type Api, type HttpServices, idParams } from '../api.ts';
import { asMissingPage, sendConsolePage } from '../console.ts';
import { bearerToken, CUSTOMER_PAGE, perMinute, takePhotos } from '../visitors.ts';

const tags = ['Returns portal'];
const description = "Send the visit's token as `Authorization: Bearer <token>`.";
const VISIT = '/v1/customer/visit';
const withToken = z.object({ token: z.string() });

/** Where a shopper starts a return, with no account. */
export async function portalRoutes(api: Api, services: HttpServices): Promise<void> {
  const { db, waiter } = services;
  await api.register(rateLimit, { max: 300, timeWindow: '1 minute' });

  api.get('/returns/:id', { schema: { hide: true, params: idParams } }, async ({ params }, reply) => {
    await requirePortal(db, params.id).catch(asMissingPage(reply));
    return sendConsolePage(reply, [], CUSTOMER_PAGE);
  });

  api.get(
    '/v1/customer/portals/:id',
    { schema: { tags, summary: 'A shop whose portal is open', params: idParams, response: { 200: portalFront } } },
    async ({ params: { id } }) => {
      const tenant = await requirePortal(db, id);
      return {
        ...viewShop(tenant, true),
        withdrawal: withdrawalTerms(tenant.policy) !== null,
        sends_codes: sendsCodes(services, tenant),
      };
    },
  );

  api.post(
    '/v1/customer/portals/:id/visits',
    {
      config: perMinute(20),
      schema: {
        tags,
        summary: 'Name an order. If it fits, a code goes to its customer',
        params: idParams,
        body: portalKnock,
        response: { 200: withToken },
      },
    },
    async ({ params, body }) => ({
      token: await inLane(params.id, 'visitor', () => beginVisit(services, params.id, body)),
    }),
  );

  api.post(
    `${VISIT}/code`,
    {
      config: perMinute(20),
      schema: { tags, description, summary: 'Type the code', body: portalCode, response: { 200: z.object({}) } },
    },
    async (request) => {
      await verifyVisit(db, bearerToken(request), request.body.code);
      return {};
    },
  );

  await api.register(async (verified: Api) => {
    const visitOf = (request: FastifyRequest) => request.getDecorator<Visit>('visit');
    verified.decorateRequest('visit', null);
    verified.addHook('preParsing', async (request) =>
      request.setDecorator('visit', await requireVisit(db, bearerToken(request))),
    );
    verified.addHook('preHandler', (request, _reply, done) => inLane(visitOf(request).tenant.id, 'visitor', done));

    verified.get(
      `${VISIT}/order`,
      { schema: { tags, description, summary: 'What can come back', response: { 200: portalOrder } } },
      (request) => viewPortalOrder(db, visitOf(request)),
    );
    verified.post(
      `${VISIT}/quote`,
      { schema: { tags, description, summary: 'The exact amounts', body: portalWish, response: { 200: portalQuote } } },
      (request) => quoteInPortal(db, visitOf(request), request.body),
    );
    verified.post(
      `${VISIT}/photo-checks`,
      {
        schema: {
          tags,
          description,
          summary: 'Which photos to retake',
          body: photoCheckInput.pick({ photo_file_ids: true }),
          response: { 200: photoCheck },
        },
      },
      (request) => checkPhotos(db, visitOf(request).tenant.id, request.body.photo_file_ids),
    );
    verified.post(
      `${VISIT}/returns`,
      {
        config: perMinute(20),
        schema: {
          tags,
          description,
          summary: "Confirm the return, and get its own page's token",
          body: portalReturn,
          querystring: waitQuery,
          response: { 200: withToken },
        },
      },
      async (request) => {
        const { case: opened } = await openInPortal(services, bearerToken(request), visitOf(request), request.body);
        if (request.query.wait) await waiter.atRest(opened.id, request.query.wait);
        return { token: opened.link_token };
      },
    );
    await takePhotos(verified, services, `${VISIT}/photos`, { tags, description }, async (request) =>
      uploaderIn(visitOf(request)),
    );
  });
}
