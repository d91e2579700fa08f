import { z } from 'zod';
import { readFiles, uploadFile } from '../../../activities/core/cases/files.ts';
import { MAX_UPLOAD_BYTES } from '../../../activities/files/uploads.ts';
import { redrawnLabelSheet } from '../../../activities/kinds/sweeps/queries.ts';
import { maySeeFile, noteUploader } from '../../../activities/services/access/file-access.ts';
import { text } from '../../../policy/contracts/common.ts';
import { notFound } from '../../../policy/refusal.ts';
import { takeRawBodies } from '../../raw-bodies.ts';
import { type Api, type HttpServices, idParams } from '../api.ts';
import { sendDownload } from '../downloads.ts';

const tags = ['Files'];

export function fileRoutes(api: Api, { db }: HttpServices): void {
  takeRawBodies(api);

  api.post(
    '/v1/files',
    {
      config: { permission: 'upload_files' },
      bodyLimit: MAX_UPLOAD_BYTES,
      schema: {
        tags,
        summary: 'Upload a photo, a PDF or a table',
        description: 'The body is the raw bytes, sent with their content type.',
        querystring: z.object({ name: text(255).default('upload') }),
        response: { 200: z.object({ id: z.string() }) },
      },
    },
    async ({ staff, query, body, headers }) => {
      const bytes = Buffer.isBuffer(body) ? body : Buffer.alloc(0);
      const id = await uploadFile(db, staff.tenant_id, query.name, bytes, headers['content-type'] ?? '');
      await noteUploader(db, staff, id);
      return { id };
    },
  );

  api.get(
    '/v1/files/:id',
    {
      config: { permission: 'read' },
      schema: { tags, summary: 'Download an upload, or a document that a case produced', params: idParams },
    },
    async ({ staff, params }, reply) => {
      const [file] = (await maySeeFile(db, staff, params.id)) ? await readFiles(db, staff.tenant_id, [params.id]) : [];
      if (!file) throw notFound('file');
      const bytes = (await redrawnLabelSheet({ db }, file)) ?? file.bytes;
      return sendDownload(reply, { ...file, content: bytes });
    },
  );
}
