import { useQuery } from '@tanstack/react-query';
import type { SupplierClaimRequest, SupplierClaimState } from '../../../policy/claims/contracts.ts';
import type { CaseSummary, CaseView } from '../../../policy/contracts/cases.ts';
import type { CaseEvent } from '../../../policy/contracts/events.ts';
import type { OrderView, Payment } from '../../../policy/contracts/retail.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import type { Exchange, ReturnRequest, ReturnState } from '../../../policy/returns/contracts.ts';
import { requireMayWork } from '../../../policy/staff/permissions.ts';
import { type FormOfAction, useAction } from '../lib/action.ts';
import { api, path, WAIT } from '../lib/api.ts';
import { settings, useGet } from '../lib/queries.ts';

export const useCase = (id: string) =>
  useQuery({
    queryKey: ['case', id],
    queryFn: () => api.get<CaseView>(path`/v1/cases/${id}`),
    ...settings({ live: true }),
  });

export const useCaseRequest = (id: string) =>
  useGet<Partial<Omit<ReturnRequest, 'order_id'> & SupplierClaimRequest>>(path`/v1/cases/${id}/request`);

/** What was brought back, by name once the sale is known. */
export function useReturnedGoods({ id, order_id }: CaseSummary): string[] {
  const items = useCaseRequest(id).data?.items ?? [];
  const order = useGet<OrderView>(order_id !== null && items.length > 0 ? path`/v1/orders/${order_id}` : null).data;
  return items.map(({ qty, sku }) => `${qty} × ${order?.lines.find((line) => line.sku === sku)?.name || sku}`);
}

/** What the customer paid on top in this case, such as an exchange's price difference. */
export function usePaidOnTop({ id, order_id }: CaseSummary): Payment[] {
  const order = useGet<OrderView>(order_id === null ? null : path`/v1/orders/${order_id}`, {}, { live: true }).data;
  return order?.amendments.flatMap(({ case_id, payment }) => (case_id === id && payment) || []) ?? [];
}

/** The exchange, unless it ended in money or in nothing. */
export function exchangeOf(of: CaseSummary): Exchange | null {
  const { exchange = null, resolution_type } = returnState(of);
  return resolution_type === 'exchange' && (of.outcome === null || exchange?.collected_at) ? exchange : null;
}

export const returnState = (of: CaseSummary): Partial<ReturnState> => (of.kind === 'return' ? of.state : {});
export const supplierClaimState = (of: CaseSummary) => of.state as unknown as SupplierClaimState;

/** By role alone. Only the server knows every location that a case involves. */
export function mayWork(staff: Staff, { kind }: CaseSummary): boolean {
  try {
    requireMayWork(staff, kind, [null]);
    return true;
  } catch {
    return false;
  }
}

type Fields<Event> = Event extends CaseEvent ? Pick<Event, 'type'> & Partial<Omit<Event, 'event_id'>> : never;
export type EventFields = Fields<CaseEvent>;

export const useCaseEvent = ({ id }: CaseSummary, purpose: string, form?: FormOfAction) =>
  useAction(
    `${purpose} ${id}`,
    (event: EventFields, event_id) => api.post<CaseView>(path`/v1/cases/${id}/events`, { ...event, event_id }, WAIT),
    // With `onDoneBefore`, staff are told of an earlier try that had gone through, and its form is emptied.
    { form, onDoneBefore: () => {} },
  );
