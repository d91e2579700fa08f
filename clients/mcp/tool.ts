import type { z } from 'zod';
import { caseView, waitQuery } from '../../policy/contracts/cases.ts';
import type { Staff } from '../../policy/contracts/staff.ts';
import { strictly } from '../../policy/contracts/strict.ts';
import type { Permission } from '../../policy/staff/permissions.ts';
import { awaitCase, type WaitingServices } from '../case-waiter.ts';

export interface Tool<Input = unknown> {
  name: string;
  description: string;
  /** That of the HTTP route for the same operation. */
  permission: Permission;
  /** Any other tool only reads. */
  opens?: true;
  input: z.ZodType<Input>;
  /** Whatever it does not name is left out of the result. */
  output: z.ZodObject;
  run(services: WaitingServices, staff: Staff, input: Input): Promise<object>;
}

/** An unknown argument is refused by name, as in the API. */
export const tool = <Input>(described: Tool<Input>): Tool => ({ ...described, input: strictly(described.input) });

/** Whoever has the customer's link can answer for them, so no agent gets it. */
export const agentsCaseView = caseView.omit({ customer_url: true });

export const wait = waitQuery.shape.wait
  .unwrap()
  .default(10)
  .describe('Seconds to wait until the case is waiting or closed; after that it is returned as it stands');

export const caseAfter = async (services: WaitingServices, staff: Staff, case_id: string, seconds: number) =>
  (await awaitCase(services, staff, case_id, seconds)).view;
