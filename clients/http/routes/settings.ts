import { z } from 'zod';
import {
  checkPolicyPatch,
  describePolicy,
  listPolicyVersions,
  tryRule,
} from '../../../activities/services/admin/settings.ts';
import { pageOf, pageQuery } from '../../../policy/contracts/common.ts';
import * as contract from '../../../policy/contracts/settings.ts';
import { connectorHealth } from '../../temporal/health.ts';
import type { Api, HttpServices } from '../api.ts';

const tags = ['Policy and staff'];

export function settingsRoutes(api: Api, services: HttpServices): void {
  const { db } = services;
  const config = { permission: 'administer' } as const;

  api.get(
    '/v1/policy/schema',
    {
      config,
      schema: {
        tags,
        summary: "JSON Schemas of the policy and of each rule's facts",
        response: { 200: contract.policySchemas },
      },
    },
    async () => describePolicy(),
  );
  api.get(
    '/v1/policy/versions',
    {
      config,
      schema: {
        tags,
        summary: 'Who made each version, newest first',
        querystring: pageQuery,
        response: { 200: pageOf(contract.policyVersion) },
      },
    },
    ({ staff, query }) => listPolicyVersions(db, staff.tenant_id, query),
  );
  api.post(
    '/v1/policy/check',
    {
      config,
      schema: {
        tags,
        summary: 'What is wrong with a merge patch; nothing is stored',
        body: z.record(z.string(), z.unknown()),
        response: { 200: contract.policyCheck },
      },
    },
    ({ staff, body }) => checkPolicyPatch(db, staff.tenant_id, body),
  );
  api.post(
    '/v1/rules/try',
    {
      config,
      schema: {
        tags,
        summary: 'Evaluate a rule; nothing is stored',
        body: contract.ruleTrial,
        response: { 200: contract.ruleAnswer },
      },
    },
    async ({ staff, body }) => ({ result: await tryRule(db, staff.tenant_id, body) }),
  );
  api.get(
    '/v1/connectors',
    {
      config,
      schema: {
        tags,
        summary: 'Ask each outside system whether it will work; nothing is sent',
        response: { 200: pageOf(contract.connectorHealth) },
      },
    },
    async ({ staff }) => ({ items: await connectorHealth(services, staff.tenant_id), next_cursor: null }),
  );
}
