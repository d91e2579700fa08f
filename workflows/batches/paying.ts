import type { PageRef } from '../../policy/batches/protocol.ts';
import type { RunningCase } from '../cases/running-case.ts';
import { payThroughProvider } from '../credit/index.ts';
import { coreProxies } from '../shared/activities.ts';

const { database } = coreProxies;

/** A page holds its orders' locks, so it is small enough that a till never waits long. */
export const ORDERS_PER_PAGE = 25;

/** Sets a page's payments going, and waits for none of them to settle. */
export async function startPayingPage(aCase: RunningCase, page: PageRef): Promise<void> {
  await Promise.all((await database.payPage(page)).map((remedy_id) => payThroughProvider(aCase, remedy_id)));
}
