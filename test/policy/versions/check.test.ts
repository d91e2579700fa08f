import { expect, test } from 'vitest';
import { readPolicyFiles } from '../../../activities/files/policy-files.ts';
import { DEMO_TENANTS, demoPolicyPath } from '../../../activities/services/admin/tenants.ts';
import { checkPolicy } from '../../../policy/versions/check.ts';
import { returnsPolicyText } from '../../../policy/versions/prose.ts';
import { policyWith } from '../orders.ts';

test.each([
  [{ returns: { cap_minr: 100 } }, 'returns.cap_minr: is not a known field'],
  [{ returns: { cap_minor: 150.5 } }, 'returns.cap_minor'],
  [{ approvals: { deadline: '3 days' } }, 'approvals.deadline: must be a duration'],
  [{ approvals: { deadline: '0s' } }, 'approvals.deadline: must be a duration'],
  [{ time_zone: 'Europe/Utrecht' }, 'time_zone: must be a time zone'],
  [{ locations: { utrecht: { currency: 'USD' } } }, 'locations.utrecht.currency: is not a known field'],
  [{ returns_policy: 'Within {{days}} days' }, 'returns_policy: {{days}} is not one of'],
  [{ returns_policy: 'Within {{window days}} days' }, 'returns_policy: {{window days}} is not one of'],
  [{ templates: { nl: { return_payed: 'Klaar' } } }, 'templates.nl.return_payed: is not a message'],
  [{ templates: { nl: { return_paid: '{{bedrag}}' } } }, 'templates.nl.return_paid: {{bedrag}} is not one of'],
  [{ templates: { 'nl-BE': {} } }, 'templates.nl-BE: must be the language alone'],
])('%j is refused', (sections, message) => {
  expect(() => policyWith(sections)).toThrow(message);
});

test('the prose quotes the enforced values', () => {
  const policy = policyWith({
    returns: { window_days: 14, cap_minor: 9950, ineligible_categories: ['socks', 'laces'] },
    returns_policy: '{{ window_days }} days, up to {{cap}}, not {{ineligible_categories}}',
  });
  expect(returnsPolicyText(policy)).toBe('14 days, up to €99.50, not socks and laces');
});

test.each(Object.keys(DEMO_TENANTS))(
  "%s's prose takes its window, cap and categories by placeholder",
  async (tenant) => {
    const { returns_policy } = checkPolicy(await readPolicyFiles(demoPolicyPath(tenant)));
    for (const name of ['window_days', 'cap', 'ineligible_categories']) expect(returns_policy).toContain(`{{${name}}}`);
  },
);
