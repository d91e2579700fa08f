import { UNCONFIRMED, type Unconfirmed } from '../../policy/case-protocol.ts';
import { coreProxies } from '../shared/activities.ts';
import type { RunningCase } from './running-case.ts';

const { database } = coreProxies;

/** Runs a step that may have to ask a connected system first. If it does, it runs again once the answer is in. */
export async function askingShop<Result>(
  aCase: RunningCase,
  step: () => Promise<Result | Unconfirmed>,
  { hurried = false } = {},
): Promise<Result> {
  for (;;) {
    const result = await step();
    if (result !== UNCONFIRMED) return result as Result;
    await aCase.until(() => database.checkShop(aCase.id, { hurried }));
  }
}
