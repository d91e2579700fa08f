import type { Reason } from '../../../../policy/approvals/reasons.ts';
import { MOST_ENTRIES, type PageRef } from '../../../../policy/batches/protocol.ts';
import { chunksOf } from '../../../../policy/chunks.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import type { RecallEntry } from '../../../../policy/recalls/contracts.ts';
import { askAboutEntries } from '../../../core/batches/approvals.ts';
import { type ChangeOf, countByStatus, type Entry, readEntries } from '../../../core/batches/entries.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { getRemedy, releaseRemedy } from '../../../core/ledger/remedies.ts';
import { flag } from '../../../core/outbox/attention.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { orderByOrder } from '../../../core/steps/many-customers.ts';
import { pageStep } from '../../../core/steps/pages.ts';
import { step } from '../../../core/steps/step.ts';
import { approversWords, contactOfSale, tellOfMoney, warnBuyer } from '../record/buyers.ts';
import { reserveRefund } from '../record/refunds.ts';
import { totalsOf } from '../record/sales.ts';
import { givePullLists } from '../record/shelves.ts';
import { stateOf, updateState } from '../record/state.ts';

const REFUNDS: Reason = {
  code: 'recall_refunds',
  policy_line:
    'Each buyer gets back what their order has left for the recalled goods. Anyone left out is asked to contact the shop.',
};

const IN_DOUBT: Reason = {
  code: 'outside_refund',
  policy_line:
    'Each of these orders had a refund elsewhere that may have been for the same goods. Check before you approve.',
};

async function askInBulk(scope: CaseScope, entries: Entry<RecallEntry>[], reasons: Reason[]): Promise<void> {
  const lines = entries.map(({ entry_id, fields: { order_id, qty, uncertain, amount_minor, remedy_id } }) => ({
    entry_id,
    label: `Order ${order_id}, ${qty} × ${stateOf(scope).name}${uncertain ? ', lot not recorded' : ''}`,
    amount_minor,
    remedy_id,
  }));
  for (const some of chunksOf(lines, MOST_ENTRIES)) await askAboutEntries(scope, some, { reasons });
}

export function refundingActivities(dependencies: Dependencies) {
  const { db } = dependencies;
  const eachSale = (
    page: PageRef,
    work: (scope: CaseScope, entry: Entry<RecallEntry>) => Promise<ChangeOf<RecallEntry>>,
  ) => pageStep<RecallEntry>(dependencies, page, orderByOrder(work));
  const ledgerOf = ({ trx, tenant }: CaseScope, { fields }: Entry<RecallEntry>) =>
    lockLedger(trx, tenant.id, fields.order_id);

  return {
    warnBuyers: (page: PageRef) =>
      eachSale(page, async (scope, entry) => {
        const ledger = await ledgerOf(scope, entry);
        const to = await contactOfSale(scope, ledger.order);
        const { status, fields } = await reserveRefund(scope, ledger, entry.fields, {
          reachable: Boolean(to ?? entry.fields.notice_id),
        });
        const notice_id =
          entry.fields.notice_id ??
          (to && (await warnBuyer(scope, entry, to, { refund_follows: status === 'queued' })));
        return { status, fields: { ...fields, notice_id } };
      }),

    priceAgain: (page: PageRef) =>
      eachSale(page, async (scope, entry) =>
        reserveRefund(scope, await ledgerOf(scope, entry), entry.fields, {
          reachable: entry.fields.notice_id !== null,
        }),
      ),

    /** Ends a round. With `expired`, it asks again about those of an approval that nobody answered. Their money stays reserved. */
    askAboutRefunds: (case_id: string, name: string, { expired }: { expired?: string } = {}): Promise<void> =>
      step(db, case_id, `ask about refunds ${name}`, async (scope) => {
        const waiting = await readEntries<RecallEntry>(
          scope.trx,
          case_id,
          expired ? { approval_id: expired, statuses: ['expired'] } : { statuses: ['queued'] },
        );
        await askInBulk(
          scope,
          waiting.filter(({ fields }) => !fields.in_doubt),
          [REFUNDS],
        );
        await askInBulk(
          scope,
          waiting.filter(({ fields }) => fields.in_doubt),
          [IN_DOUBT, REFUNDS],
        );
        if (expired && waiting.length > 0) await flag(scope, 'overdue');
        if (expired) return;
        await givePullLists(scope);
        await listUnreached(scope);
        updateState(scope, { rounds_done: stateOf(scope).rounds_done + 1, round_due: false });
      }),

    leaveOut: (page: PageRef) =>
      eachSale(page, async (scope, entry) => {
        const { remedy_id, order_id: order } = entry.fields;
        if (remedy_id === null) return { status: 'made_good' };
        await releaseRemedy(scope, await getRemedy(scope.trx, remedy_id));
        const news = phrase('recall_not_refunded', { product: stateOf(scope).name, order });
        await tellOfMoney(scope, entry, {
          ...news,
          more: await approversWords(scope, { id: entry.approval_id ?? '' }),
        });
        return { status: 'rejected', fields: { remedy_id: null } };
      }),

    /** Those that have settled are `applied` by now. */
    finishRecallPage: (page: PageRef) =>
      pageStep<RecallEntry>(dependencies, page, async (_scope, entries) =>
        entries.map(({ entry_id, fields }) => ({ entry_id, status: fields.remedy_id ? 'paying' : 'made_good' })),
      ),
  };
}

async function listUnreached(scope: CaseScope): Promise<void> {
  const [{ unreached }, { flagged = 0 }] = [
    await totalsOf(scope.trx, scope.case.id),
    await countByStatus(scope.trx, scope.case.id),
  ];
  const { listed, found_all, rounds_done } = stateOf(scope);
  if (!found_all && rounds_done === 0)
    await assignTask(scope, phrase('recall_sales_missing', {}), { role: 'supervisor' });
  updateState(scope, { listed: { unreached, flagged } });
  if (unreached > listed.unreached)
    await assignTask(scope, phrase('recall_unreached', { count: unreached }), { role: 'supervisor' });
  if (flagged > listed.flagged)
    await assignTask(scope, phrase('recall_flagged', { count: flagged }), { role: 'supervisor' });
}
