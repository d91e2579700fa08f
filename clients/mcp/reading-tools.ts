import { z } from 'zod';
import { summariseCase } from '../../activities/core/cases/commands.ts';
import { listCases } from '../../activities/core/cases/queries.ts';
import { requireSeenCase } from '../../activities/core/cases/visibility.ts';
import { findCustomer } from '../../activities/core/retail/customers.ts';
import { listLocations } from '../../activities/core/retail/locations.ts';
import { findProduct } from '../../activities/core/retail/products.ts';
import { currentStock } from '../../activities/core/shop/stock.ts';
import { loadTenant } from '../../activities/core/tenants/policies.ts';
import { readIssue, viewIssues } from '../../activities/kinds/issues/queries.ts';
import { quoteReturn } from '../../activities/kinds/returns/commands.ts';
import { viewOrder } from '../../activities/services/cases/orders.ts';
import { approvalQueue } from '../../activities/services/cases/views.ts';
import { approvalFilter, queuedApproval } from '../../policy/contracts/approvals.ts';
import { caseFilter, caseSummary } from '../../policy/contracts/cases.ts';
import { id, pageOf, pageQuery } from '../../policy/contracts/common.ts';
import { customerInput, locationInput, orderView, productView, stockView } from '../../policy/contracts/retail.ts';
import { issueFilter, issueView } from '../../policy/issues/contracts.ts';
import { notFound } from '../../policy/refusal.ts';
import { quoteRequest, quoteView } from '../../policy/returns/contracts.ts';
import { returnsPolicyText } from '../../policy/versions/prose.ts';
import { agentsCaseView, caseAfter, tool, wait } from './tool.ts';

/** A page goes into a model's context, so it is shorter unless asked for. */
const limit = pageQuery.shape.limit.unwrap().default(20);

function found<Record>(record: Record | undefined, noun: string): Record {
  if (record === undefined) throw notFound(noun);
  return record;
}

export const READING_TOOLS = [
  tool({
    name: 'list_cases',
    description: 'Lists cases, newest first.',
    permission: 'read',
    input: caseFilter.extend({ limit, needs_attention: z.boolean().optional() }),
    output: pageOf(caseSummary),
    async run(services, staff, filter) {
      const page = await listCases(services.db, staff, filter);
      return { ...page, items: page.items.map((row) => summariseCase(services, row)) };
    },
  }),
  tool({
    name: 'get_case',
    description: 'Reads a case with its approvals, remedies, messages and timeline.',
    permission: 'read',
    input: z.object({ case_id: id, wait }),
    output: agentsCaseView,
    run: async (services, staff, input) =>
      caseAfter(services, staff, (await requireSeenCase(services.db, staff, input.case_id)).id, input.wait),
  }),
  tool({
    name: 'list_approvals',
    description: 'Lists what people have been asked to decide, oldest first. No tool decides one.',
    permission: 'read',
    input: approvalFilter.extend({ limit }),
    output: pageOf(queuedApproval),
    run: approvalQueue,
  }),
  tool({
    name: 'get_order',
    description: 'Reads an order with what has been paid, refunded and reserved on it.',
    permission: 'read',
    input: z.object({ order_id: id }),
    output: orderView,
    run: async ({ db }, { tenant_id }, { order_id }) => found(await viewOrder(db, tenant_id, order_id), 'order'),
  }),
  tool({
    name: 'get_customer',
    description: "Reads a customer's name and addresses.",
    permission: 'read',
    input: z.object({ customer_id: id }),
    output: customerInput.extend({ id: z.string() }),
    run: async ({ db }, { tenant_id }, { customer_id }) =>
      found(await findCustomer(db, tenant_id, customer_id), 'customer'),
  }),
  tool({
    name: 'get_product',
    description: 'Reads a product of the catalogue.',
    permission: 'read',
    input: z.object({ sku: id }),
    output: productView,
    run: async ({ db }, { tenant_id }, { sku }) => found(await findProduct(db, tenant_id, sku), 'product'),
  }),
  tool({
    name: 'get_stock',
    description: 'What is on hand, held and available of a product, in every location.',
    permission: 'read',
    input: z.object({ sku: id }),
    output: stockView,
    run: ({ db }, { tenant_id }, { sku }) => currentStock(db, tenant_id, sku),
  }),
  tool({
    name: 'list_locations',
    description: "Lists the shop's stores and warehouses.",
    permission: 'read',
    input: pageQuery,
    output: pageOf(locationInput.pick({ name: true, kind: true, address: true }).extend({ id: z.string() })),
    run: ({ db }, { tenant_id }, page) => listLocations(db, tenant_id, page),
  }),
  tool({
    name: 'get_returns_policy',
    description: 'The returns policy in force, as customers read it.',
    permission: 'read',
    input: z.object({}),
    output: z.object({ policy_version: z.int(), currency: z.string(), text: z.string() }),
    async run({ db }, { tenant_id }) {
      const { policy, policy_version } = await loadTenant(db, tenant_id);
      return { policy_version, currency: policy.currency, text: returnsPolicyText(policy) };
    },
  }),
  tool({
    name: 'list_issues',
    description: "Lists customers' complaints.",
    permission: 'read',
    input: issueFilter.extend({ limit, untold: z.boolean().optional() }),
    output: pageOf(issueView),
    run: (services, staff, filter) => viewIssues(services, staff, filter),
  }),
  tool({
    name: 'get_issue',
    description: 'Reads a complaint and what has come of it.',
    permission: 'read',
    input: z.object({ issue_id: id }),
    output: issueView,
    run: (services, staff, { issue_id }) => readIssue(services, staff, issue_id),
  }),
  tool({
    name: 'quote_return',
    description: 'What a return would come to, and why a person would have to approve it. Nothing is stored.',
    permission: 'open_returns',
    input: quoteRequest,
    output: quoteView,
    run: quoteReturn,
  }),
];
