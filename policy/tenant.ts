import type { Policy } from './contracts/policy.ts';

/** A tenant under one version of its policy. */
export interface Tenant {
  id: string;
  demo: boolean;
  policy: Policy;
  policy_version: number;
}
