import type { FastifyRequest } from 'fastify';
import { fileTypeFromBuffer } from 'file-type';
import { z } from 'zod';
import { uploadFile } from '../../activities/core/cases/files.ts';
import { MAX_UPLOAD_BYTES } from '../../activities/files/uploads.ts';
import { noteUploader } from '../../activities/services/access/file-access.ts';
import { Refusal } from '../../policy/refusal.ts';
import { takeRawBodies } from '../raw-bodies.ts';
import type { Api, HttpServices } from './api.ts';

// What the routes for customers have in common.

export const CUSTOMER_PAGE = 'customer.html';

export const perMinute = (max: number) => ({ rateLimit: { max, timeWindow: '1 minute' } });

export const bearerToken = ({ headers }: FastifyRequest): string =>
  /^Bearer ([\w-]{22})$/.exec(headers.authorization ?? '')?.[1] ?? '';

/** Adds the route that takes one photo. `uploaderOf` is asked before the body is read, and may refuse. */
export async function takePhotos(
  api: Api,
  { db }: HttpServices,
  url: string,
  docs: { tags: string[]; description: string },
  uploaderOf: (request: FastifyRequest) => Promise<{ tenant_id: string; id: string }>,
): Promise<void> {
  await api.register(async (uploads) => {
    takeRawBodies(uploads);
    uploads.post(
      url,
      {
        config: perMinute(30),
        bodyLimit: MAX_UPLOAD_BYTES,
        schema: { ...docs, summary: 'Upload a photo', response: { 200: z.object({ id: z.string() }) } },
        async preParsing(request) {
          await uploaderOf(request);
        },
      },
      async (request) => {
        const bytes = Buffer.isBuffer(request.body) ? request.body : Buffer.alloc(0);
        const type = (await fileTypeFromBuffer(bytes).catch(() => undefined))?.mime;
        if (!type?.startsWith('image/')) throw new Refusal('invalid', 'Send a JPEG, PNG, WebP or HEIC photo');
        const uploader = await uploaderOf(request);
        const id = await uploadFile(db, uploader.tenant_id, 'photo', bytes, type);
        await noteUploader(db, uploader, id);
        return { id };
      },
    );
  });
}
