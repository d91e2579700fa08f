import type { z } from 'zod';
import type * as approvals from '../../policy/contracts/approvals.ts';
import type * as books from '../../policy/contracts/books.ts';
import type * as cases from '../../policy/contracts/cases.ts';
import type { Page } from '../../policy/contracts/common.ts';
import type * as credit from '../../policy/contracts/credit.ts';
import type * as events from '../../policy/contracts/events.ts';
import type * as goods from '../../policy/contracts/goods.ts';
import type { PolicyView } from '../../policy/contracts/policy.ts';
import type * as privacy from '../../policy/contracts/privacy.ts';
import type * as retail from '../../policy/contracts/retail.ts';
import type * as staff from '../../policy/contracts/staff.ts';
import type * as conversations from '../../policy/conversations/contracts.ts';
import type * as issues from '../../policy/issues/contracts.ts';
import type * as lateOrders from '../../policy/late-orders/contracts.ts';
import type * as returns from '../../policy/returns/contracts.ts';
import type * as substitutions from '../../policy/substitutions/contracts.ts';
import type * as sweeps from '../../policy/sweeps/contracts.ts';
import { createClient, path, type Query } from './transport.ts';

// What the package exports. Its types are those of the schemas that the server validates with.

export { ApiError, path } from './transport.ts';
export type { Page, PolicyView };
export type CaseView = cases.CaseView;

type In<Schema> = z.input<Schema>;
type Out<Schema> = z.output<Schema>;
type WithId<Schema> = Out<Schema> & { id: string };
type Filter<Schema> = Partial<Out<Schema>> & Query;

/** Seconds to wait for the case to come to rest. If they run out, its status is still `running`. */
export type Wait = { wait?: number };

export function createMakegood({ url, key }: { url: string; key: string }) {
  const base_url = new URL(url).href;
  const http = createClient(() => ({ authorization: `Bearer ${key}` }), { base_url });

  const opens =
    <Body extends object>(route: string) =>
    (body: Body, wait?: Wait) =>
      http.post<CaseView>(route, body, wait);
  const lists =
    <Schema, Item>(route: string) =>
    (filter?: Filter<Schema>) =>
      http.get<Page<Item>>(route, filter);
  const records = <Body extends object, View>(route: string) => ({
    put: (id: string, body: Body) => http.put<View>(route + path`/${id}`, body),
    get: (id: string) => http.get<View>(route + path`/${id}`),
  });

  return {
    returns: {
      open: opens<In<typeof returns.returnRequest>>('/v1/returns'),
      quote: (body: In<typeof returns.quoteRequest>) =>
        http.post<Out<typeof returns.quoteView>>('/v1/returns/quote', body),
    },
    parcels: { find: lists<typeof goods.parcelSearch, goods.ParcelView>('/v1/parcels') },
    quarantine: {
      list: lists<typeof goods.quarantineFilter, goods.QuarantinedGoods>('/v1/quarantine'),
      release: (id: string, release: goods.GoodsRelease, wait?: Wait) =>
        http.post<CaseView>(path`/v1/quarantine/${id}/release`, release, wait),
    },
    conversations: { open: opens<In<typeof conversations.conversationRequest>>('/v1/conversations') },
    orderEvents: { send: opens<In<typeof lateOrders.orderEvent>>('/v1/order-events') },
    pickFails: { open: opens<In<typeof substitutions.pickFail>>('/v1/pick-fails') },
    sweeps: { open: opens<In<typeof sweeps.sweepRequest>>('/v1/sweeps') },
    issues: {
      report: (body: In<typeof issues.issueRequest>) => http.post<Out<typeof issues.issueView>>('/v1/issues', body),
      list: lists<typeof issues.issueFilter, Out<typeof issues.issueView>>('/v1/issues'),
      openBatch: opens<In<typeof issues.issueBatchRequest>>('/v1/issue-batches'),
    },

    cases: {
      get: (id: string, wait?: Wait) => http.get<CaseView>(path`/v1/cases/${id}`, wait),
      list: lists<typeof cases.caseFilter, Out<typeof cases.caseSummary>>('/v1/cases'),
      sendEvent: (id: string, event: In<typeof events.caseEvent>, wait?: Wait) =>
        http.post<CaseView>(path`/v1/cases/${id}/events`, event, wait),
    },
    approvals: {
      list: lists<typeof approvals.approvalFilter, Out<typeof approvals.queuedApproval>>('/v1/approvals'),
      decide: (id: string, decision: In<typeof approvals.decisionInput>, wait?: Wait) =>
        http.post<CaseView>(path`/v1/approvals/${id}/decision`, decision, wait),
    },

    orders: records<In<typeof retail.orderInput>, Out<typeof retail.orderView>>('/v1/orders'),
    customers: records<In<typeof retail.customerInput>, WithId<typeof retail.customerInput>>('/v1/customers'),
    erasures: {
      request: (who: In<typeof privacy.subject>) => http.post<privacy.ErasureView>('/v1/erasures', who),
      get: (id: string) => http.get<privacy.ErasureView>(path`/v1/erasures/${id}`),
      list: lists<typeof privacy.erasureFilter, privacy.ErasureView>('/v1/erasures'),
    },
    exports: { create: (who: In<typeof privacy.subject>) => http.post<privacy.PersonalData>('/v1/exports', who) },
    products: records<In<typeof retail.productInput>, Out<typeof retail.productView>>('/v1/products'),
    locations: records<In<typeof retail.locationInput>, WithId<typeof retail.locationInput>>('/v1/locations'),
    suppliers: records<In<typeof retail.supplierInput>, WithId<typeof retail.supplierInput>>('/v1/suppliers'),
    stock: {
      put: (location_id: string, sku: string, body: In<typeof retail.stockInput>) =>
        http.put<Out<typeof retail.stockView>>(path`/v1/stock/${location_id}/${sku}`, body),
      get: (sku: string) => http.get<Out<typeof retail.stockView>>(path`/v1/stock/${sku}`),
    },
    creditAccounts: {
      list: lists<typeof credit.creditAccountFilter, Out<typeof credit.creditAccountView>>('/v1/credit-accounts'),
      spend: (id: string, body: In<typeof credit.spendInput>) =>
        http.post<Out<typeof credit.creditAccountView>>(path`/v1/credit-accounts/${id}/spend`, body),
      reverseSpend: (id: string, spend_id: string) =>
        http.post<credit.CreditAccount>(path`/v1/credit-accounts/${id}/spend-reversal`, { spend_id }),
    },
    books: {
      refunds: lists<typeof books.bookQuery, books.RefundPaid>('/v1/refunds'),
      creditNotes: lists<typeof books.noteFilter, books.CreditNoteView>('/v1/credit-notes'),
      journal: lists<typeof books.bookQuery, books.JournalLine>('/v1/journal'),
      creditLiability: (as_of?: string) => http.get<{ total_minor: number }>('/v1/credit-liability', { as_of }),
    },
    files: { upload: (file: Blob, name?: string) => http.post<{ id: string }>('/v1/files', file, { name }) },
    staff: {
      put: (id: string, body: In<typeof staff.staffEdit>) =>
        http.put<Out<typeof staff.staffRecord>>(path`/v1/staff/${id}`, body),
    },
    policy: {
      get: () => http.get<PolicyView>('/v1/policy'),
      patch: (changes: object) => http.patch<PolicyView>('/v1/policy', changes),
    },

    /** For every other route, with the type of its reply as the caller states it. */
    http,
  };
}

export type Makegood = ReturnType<typeof createMakegood>;
