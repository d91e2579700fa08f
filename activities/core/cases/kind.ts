import { CASE_KINDS, type CaseKind } from '../../../policy/case-kinds.ts';
import type { EventNotice } from '../../../policy/case-protocol.ts';
import type { TenderView } from '../../../policy/contracts/cases.ts';
import type { CustomerCase } from '../../../policy/contracts/customer-page.ts';
import type { CaseEvent, CaseEventOf } from '../../../policy/contracts/events.ts';
import type { SafetyConcern } from '../../../policy/contracts/goods.ts';
import type { Policy } from '../../../policy/contracts/policy.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import type { Phrase } from '../../../policy/messages/render.ts';
import type { Operation } from '../../connectors/shop.ts';
import type { Db } from '../../db/database.ts';
import type { ModelTask } from '../../model/task.ts';
import type { DeferredWork } from './deferred.ts';
import type { Dependencies } from './dependencies.ts';
import { applyEvent, type NewEvent, type Recorded } from './events.ts';
import type { RemedyRow } from './remedy-row.ts';
import { type CaseRow, type CaseScope, enterCase } from './scope.ts';

/** Applies the event to the record, or refuses it if the case is in no state for it. Returns what to note about it. */
export type EventHandler<Event> = (scope: CaseScope, event: Event, actor: string, staff?: Staff) => Promise<string>;
export type EventHandlers = { [Type in CaseEvent['type']]?: EventHandler<CaseEventOf<Type>> };

export type CustomerPart = Partial<
  Pick<
    CustomerCase,
    | 'collection'
    | 'documents'
    | 'can_cancel'
    | 'asks_rating'
    | 'quick_replies'
    | 'photos'
    | 'parcel'
    | 'goods'
    | 'refund_due_at'
    | 'returns'
    | 'remembers_choice'
  >
>;

export type DueWork = { approval_id: string } | { name: string } | 'shop' | null;

/** What shared code may ask of a kind of case. Each hook runs in the transaction that causes it. */
export interface KindModule<Request = object, State = object> {
  record: { requestOf(of: { case: CaseRow }): Request; stateOf(of: { case: CaseRow }): State };
  /** `local` ones are short transactions on our own database. */
  activities: (dependencies: Dependencies) => { local: object; remote: object };
  /** Its own events, and those that mean something else on it. */
  events: EventHandlers;
  /** The fields that an erasure overwrites. A caller's own id for a case may be a phone number. */
  redact(aCase: CaseRow): { request?: Partial<Request>; state?: Partial<State> };

  /** All that it may ask a model, for `makegood doctor --live`. */
  model_tasks?: ModelTask<unknown, unknown>[];
  /** Staff may read the request that opened it. */
  shows_request?: true;
  /** A payout that nobody has handed over does not stand in the way of `cancel`. */
  cancels_payouts?: true;
  /** The workflow that a Schedule starts for each location, and the policy's time for it. */
  daily?: { name: string; workflow: string; at(policy: Policy): string };
  /** By type, the work that other cases leave for it. */
  deferred?: Record<string, (trx: Db, work: DeferredWork) => Promise<Recorded | null>>;
  /** For `makegood audit verify`, by the fault that each query finds. */
  audit_checks?: Record<string, string>;

  /** Reservations that nobody has confirmed or approved yet. They give way to a customer who is known to have the goods. */
  unconfirmed?: {
    remedies(db: Db, tenant_id: string, order_id: string): Promise<RemedyRow[]>;
    giveWay(scope: CaseScope, remedy: RemedyRow): Promise<unknown>;
  };
  /** Its cases that keep goods which came back on `aCase` from going straight back on sale. */
  concernsAbout?: (
    db: Db,
    aCase: CaseRow,
    goods: { sku: string; order_id: string | null; line_id: string | null },
  ) => Promise<SafetyConcern[]>;
  /** In place of answering the case's open question. Returns what to note about it. */
  onReply?(scope: CaseScope, text: string): Promise<string>;
  /** Once all that the case held has been given back. */
  onCancel?(scope: CaseScope): Promise<void>;
  onApprovalApplied?(scope: CaseScope): Promise<void>;
  /** Of a batch: an approval with work left over, or other work, that can go on now. `shop` while it waits for a connected system. */
  dueWork?(scope: CaseScope): Promise<DueWork>;
  /** In place of telling the customer that a payment which had failed is made after all. */
  onRemedySettled?(scope: CaseScope, remedy: RemedyRow, tenders: TenderView[]): Promise<void>;
  /** A connected system has done, or will not do, what the case asked of it. */
  onShopAnswer?(scope: CaseScope, operation: Operation, done: boolean): Promise<void>;
  /** One of its holds has been ended from outside, as by a recall. */
  onHoldLost?(scope: CaseScope): Promise<void>;
  /** A carrier has scanned its return parcel. Says whether staff have counted that in already. */
  onParcelScan?(scope: CaseScope, tracking_number: string): Promise<{ counted: boolean }>;
  /** From another case, through `passOn`. */
  onNews?(scope: CaseScope, detail: EventNotice['detail']): Promise<void>;
  /** Where a case has many customers, and so must choose. */
  tellPayee?(scope: CaseScope, remedy_id: string, news: Phrase): Promise<unknown>;
  /** Where a case has many customers: the remedy that a message to one of them is about. */
  remedyToldBy?(scope: CaseScope, message: { topic: string | null }): Promise<string | null | undefined>;
  /** Its part of the customer's page. */
  viewForCustomer?(db: Db, aCase: CaseRow): Promise<CustomerPart>;
}

let installed: Record<CaseKind, KindModule> | undefined;

/** Wiring calls this, because core imports no kind. */
export const installKinds = (kinds: Record<CaseKind, KindModule>): void => void (installed = kinds);

export function kindOf({ kind }: { kind: CaseKind }): KindModule {
  if (!installed) throw new Error('No kinds of case are installed');
  return installed[kind];
}

export const allKinds = (): KindModule[] => CASE_KINDS.map((kind) => kindOf({ kind }));

/** Gives another case an event. The caller must be one whose lock that case never waits for. */
export const passOn = (trx: Db, case_id: string, event: NewEvent): Promise<Recorded> =>
  enterCase(trx, case_id, (scope) =>
    applyEvent(scope, event, async () => kindOf(scope.case).onNews?.(scope, event.detail ?? {})),
  );

/** Has the case that reports on this one look at it again. Its lock was taken with this one's. */
export async function tellParent(
  { trx, case: aCase }: CaseScope,
  parent_id = aCase.parent_id,
): Promise<{ to_signal?: EventNotice }> {
  if (parent_id === null) return {};
  const { id: case_id, last_seq, status, waiting_for } = aCase;
  const said = await trx('messages')
    .where({ case_id, audience: 'customer' })
    .orderBy('position', 'desc')
    .first('position');
  const key = [case_id, last_seq, status, waiting_for, said?.position].join(' ');
  const { notice } = await passOn(trx, parent_id, { key, type: 'news', detail: { case_id } });
  return notice ? { to_signal: notice } : {};
}
