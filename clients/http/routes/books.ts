import { z } from 'zod';
import { CONTENT_TYPES } from '../../../activities/files/spreadsheet.ts';
import { creditNoteFile, tenantOfBooks } from '../../../activities/services/books/access.ts';
import { creditBalances, creditLiability } from '../../../activities/services/books/credit.ts';
import { bookAsFile } from '../../../activities/services/books/downloads.ts';
import { JOURNAL } from '../../../activities/services/books/journal.ts';
import { CREDIT_ENTRIES, CREDIT_NOTES, GOODS_WRITTEN_OFF, REFUNDS } from '../../../activities/services/books/lists.ts';
import { type Book, pageOfBook } from '../../../activities/services/books/paging.ts';
import { summarise } from '../../../activities/services/books/summary.ts';
import * as books from '../../../policy/contracts/books.ts';
import { id, pageOf, pageQuery } from '../../../policy/contracts/common.ts';
import { fileFormat } from '../../../policy/contracts/reports.ts';
import type { Api, HttpServices } from '../api.ts';
import { sendDownload } from '../downloads.ts';
import { routesOf } from '../routing.ts';

export function bookRoutes(api: Api, services: HttpServices): void {
  const { db } = services;
  const routes = routesOf(api, services, 'Books');

  function list<Row, Item>(
    url: string,
    summary: string,
    book: Book<Row, Item>,
    item: z.ZodType<Item>,
    query: z.ZodType<books.BookFilter> = books.bookQuery,
  ) {
    routes.get(url, 'read_books', `${summary}, oldest first`, {
      query,
      returns: pageOf(item),
      handle: async (request) => pageOfBook(db, await tenantOfBooks(db, request.staff), book, request.query),
    });
  }
  list('/v1/refunds', 'Each tender that was paid', REFUNDS, books.refundPaid);
  list('/v1/credit-notes', 'Credit notes', CREDIT_NOTES, books.creditNoteView, books.noteFilter);
  list('/v1/journal', "The journal's lines", JOURNAL, books.journalLine);
  list(
    '/v1/credit-entries',
    'Credit that was issued and spent; for one account, its statement',
    CREDIT_ENTRIES,
    books.creditEntry,
    books.creditEntryFilter,
  );
  list('/v1/write-offs', 'Goods that were written off', GOODS_WRITTEN_OFF, books.writeOff);

  routes.get('/v1/credit-notes/:number/:format', 'read_books', 'A credit note as PDF or UBL', {
    params: z.object({ number: id, format: z.enum(['pdf', 'ubl']) }),
    handle: async ({ staff, params }, reply) =>
      sendDownload(reply, await creditNoteFile(db, await tenantOfBooks(db, staff), params.number, params.format)),
  });

  routes.get('/v1/credit-liability', 'read_books', 'All store credit and gift card balances together', {
    query: books.asOf,
    returns: z.object({ total_minor: z.int() }),
    handle: async ({ staff, query }) => ({
      total_minor: await creditLiability(db, await tenantOfBooks(db, staff), query.as_of),
    }),
  });

  routes.get('/v1/credit-balances', 'read_books', 'The balances that make up the liability', {
    query: pageQuery.extend(books.asOf.shape),
    returns: pageOf(books.creditBalance),
    handle: async ({ staff, query }) => creditBalances(db, await tenantOfBooks(db, staff), query),
  });

  routes.get('/v1/books', 'read_books', 'Totals by account, tax rate and drawer; of this month if no days are given', {
    query: books.period,
    returns: books.booksView,
    handle: async ({ staff, query }) => summarise(db, await tenantOfBooks(db, staff), query),
  });

  routes.get('/v1/books/:name/:format', 'read_books', 'A book or its totals as CSV or XLSX', {
    params: z.object({ name: books.bookName, format: fileFormat }),
    query: books.downloadQuery,
    handle: async ({ staff, params, query }, reply) =>
      sendDownload(reply, {
        name: `${[params.name, query.from, query.to].filter(Boolean).join('_')}.${params.format}`,
        content_type: CONTENT_TYPES[params.format],
        content: await bookAsFile(db, await tenantOfBooks(db, staff), params, query),
      }),
  });
}
