import type { PageRef } from '../../../policy/batches/protocol.ts';
import { type ChangeOf, type Entry, readEntries } from '../batches/entries.ts';
import type { Dependencies } from '../cases/dependencies.ts';
import { type CaseScope, withCase } from '../cases/scope.ts';
import { flushOutbox } from '../delivery/flush.ts';
import { announceApproval } from '../outbox/approval-cards.ts';
import { isUntried } from '../outbox/rows.ts';
import { holdOrderLocks } from '../retail/orders.ts';
import type { PageWork } from './pages.ts';
import { payLocally } from './payments.ts';
import { step, whileUnderway } from './step.ts';

// For a batch whose entries are each about one customer's order.

type OfOrder = { order_id: string };

/**
 * A page locks all its orders first, in one order, and no stock or credit account at all. A till takes one order and
 * then those, so neither it nor another page can be waiting for this one while this one waits for them.
 */
export const orderByOrder =
  <Fields extends OfOrder>(
    work: (scope: CaseScope, entry: Entry<Fields>) => Promise<ChangeOf<Fields>>,
  ): PageWork<Fields> =>
  async (scope, entries) => {
    await holdOrderLocks(
      scope.trx,
      scope.tenant.id,
      entries.map(({ fields }) => fields.order_id),
    );
    const changes = [];
    for (const entry of entries) changes.push({ entry_id: entry.entry_id, ...(await work(scope, entry)) });
    return changes;
  };

export function manyCustomersActivities(dependencies: Dependencies) {
  const { db, connectors } = dependencies;
  const remediesToPay = ({ case_id, pass, range }: PageRef): Promise<string[]> =>
    whileUnderway(db, case_id, async ({ trx }) =>
      (await readEntries<{ remedy_id: string | null }>(trx, case_id, pass, range)).flatMap(
        ({ fields }) => fields.remedy_id ?? [],
      ),
    );

  return {
    /** Returns the remedies that a provider has yet to pay. Each has a transaction of its own, since it may lock a credit account. */
    async payPage(page: PageRef): Promise<string[]> {
      const with_provider = [];
      for (const remedy_id of await remediesToPay(page))
        if ((await payLocally(dependencies, page.case_id, remedy_id)) === 'a provider') with_provider.push(remedy_id);
      return with_provider;
    },

    /** Only histories of format 1 call this. */
    remediesToPay,

    /** Sends what needs no provider, and returns the customers' messages that have not had their first try. */
    untriedAnswers: (case_id: string): Promise<string[]> =>
      withCase(db, case_id, async (scope) =>
        (await flushOutbox(scope, connectors.transports(scope.tenant)))
          .filter((message) => message.audience === 'customer' && isUntried(message))
          .map(({ id }) => id),
      ),

    /** The card is rewritten once for all the payments. */
    announceCarriedOut: (case_id: string, approval_id: string): Promise<void> =>
      step(db, case_id, `announce ${approval_id}`, (scope) => announceApproval(scope, approval_id)),
  };
}
