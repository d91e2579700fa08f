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
import { routesOf } from '../routing.ts';

export function settingsRoutes(api: Api, services: HttpServices): void {
  const routes = routesOf(api, services, 'Policy and staff');
  const { db } = services;

  routes.get('/v1/policy/schema', 'administer', "JSON Schemas of the policy and of each rule's facts", {
    returns: contract.policySchemas,
    handle: async () => describePolicy(),
  });
  routes.get('/v1/policy/versions', 'administer', 'Who made each version, newest first', {
    query: pageQuery,
    returns: pageOf(contract.policyVersion),
    handle: ({ staff, query }) => listPolicyVersions(db, staff.tenant_id, query),
  });
  routes.post('/v1/policy/check', 'administer', 'What is wrong with a merge patch; nothing is stored', {
    body: z.record(z.string(), z.unknown()),
    returns: contract.policyCheck,
    handle: ({ staff, body }) => checkPolicyPatch(db, staff.tenant_id, body),
  });
  routes.post('/v1/rules/try', 'administer', 'Evaluate a rule; nothing is stored', {
    body: contract.ruleTrial,
    returns: contract.ruleAnswer,
    handle: async ({ staff, body }) => ({ result: await tryRule(db, staff.tenant_id, body) }),
  });
  routes.get('/v1/connectors', 'administer', 'Ask each outside system whether it will work; nothing is sent', {
    returns: pageOf(contract.connectorHealth),
    handle: async ({ staff }) => ({ items: await connectorHealth(services, staff.tenant_id), next_cursor: null }),
  });
}
