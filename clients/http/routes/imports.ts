import { z } from 'zod';
import { CONTENT_TYPES } from '../../../activities/files/spreadsheet.ts';
import * as imports from '../../../activities/services/import/uploaded.ts';
import { pageOf, pageQuery, text } from '../../../policy/contracts/common.ts';
import {
  importDetail,
  importOptions,
  importPreview,
  importRun,
  importView,
} from '../../../policy/contracts/imports.ts';
import { takeRawBodies } from '../../raw-bodies.ts';
import { startImport } from '../../temporal/imports.ts';
import type { Api, HttpServices } from '../api.ts';
import { sendDownload } from '../downloads.ts';
import { routesOf } from '../routing.ts';

const permission = 'write_retail_data';

export function importRoutes(api: Api, services: HttpServices): void {
  const { db } = services;
  const routes = routesOf(api, services, 'Imports');

  void api.register(async (raw: Api) => {
    takeRawBodies(raw);
    raw.post(
      '/v1/imports',
      {
        config: { permission },
        bodyLimit: imports.MAX_IMPORT_BYTES,
        schema: {
          tags: ['Imports'],
          summary: 'Upload a CSV or XLSX file; nothing is imported yet',
          description: 'The body is the raw bytes.',
          querystring: z.object({ name: text(255).default('upload') }),
          response: { 200: importDetail },
        },
      },
      ({ staff, query, body }) =>
        imports.uploadImport(db, staff, query.name, Buffer.isBuffer(body) ? body : Buffer.alloc(0)),
    );
  });

  routes.get('/v1/imports', permission, 'List imports, newest first', {
    query: pageQuery,
    returns: pageOf(importView),
    handle: ({ staff, query }) => imports.listImports(db, staff, query),
  });
  routes.get('/v1/imports/:id', permission, 'How far it is, and what it did', {
    returns: importDetail,
    handle: ({ staff, params }) => imports.readImport(db, staff, params.id),
  });
  routes.put('/v1/imports/:id/options', permission, 'Say how to read the file', {
    body: importOptions,
    returns: importDetail,
    handle: ({ staff, params, body }) => imports.setImportOptions(db, staff, params.id, body),
  });
  routes.get('/v1/imports/:id/preview', permission, 'What the file is taken for, and its first records', {
    returns: importPreview,
    handle: ({ staff, params }) => imports.previewOf(db, staff, params.id),
  });
  routes.post('/v1/imports/:id/runs', permission, 'Check or import the whole file, in the background', {
    description: 'Only an admin may import staff.',
    body: importRun,
    returns: importDetail,
    handle: async ({ staff, params, body }) => {
      await startImport(services, await imports.requestRun(db, staff, params.id, body.dry_run));
      return imports.readImport(db, staff, params.id);
    },
  });
  routes.get('/v1/imports/:id/unused', permission, 'The rows that were not used, with their causes, as CSV', {
    handle: async ({ staff, params }, reply) =>
      sendDownload(reply, {
        name: 'unused-rows.csv',
        content_type: CONTENT_TYPES.csv,
        content: await imports.unusedRows(db, staff, params.id),
      }),
  });
}
