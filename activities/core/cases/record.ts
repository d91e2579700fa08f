import { z } from 'zod';
import type { CaseRow } from './scope.ts';

interface Stored {
  case: Pick<CaseRow, 'request' | 'state'>;
}

/** The typed way to a case's state. It is parsed at the first read in each transaction. */
export function typedState<State extends object>(schema: z.ZodType<State>) {
  const parsed = new WeakMap<object, State>();
  return {
    stateOf: ({ case: { state } }: Stored): State => {
      const known = parsed.get(state) ?? schema.parse(state);
      parsed.set(state, known);
      return known;
    },
    updateState: ({ case: aCase }: Stored, patch: Partial<State>): void => {
      const known = parsed.get(aCase.state);
      aCase.state = { ...aCase.state, ...patch };
      if (known) parsed.set(aCase.state, { ...known, ...patch });
    },
  };
}

/** A kind's request and state. The schemas must take what earlier releases stored, and what an erasure leaves. */
export function caseRecord<Request extends object, State extends object>(
  request: z.ZodType<Request>,
  state: z.ZodType<State>,
) {
  const parsed = new WeakMap<object, Request>();
  function requestOf({ case: { request: stored } }: Stored): Request {
    const known = parsed.get(stored) ?? request.parse(stored);
    parsed.set(stored, known);
    return known;
  }
  return { ...typedState(state), requestOf };
}

/** What core keeps in the state of a case of any kind. */
export const { stateOf: commonStateOf, updateState: updateCommonState } = typedState(
  z
    .object({
      customer_notified: z.boolean(),
      notification_channel: z.string().nullable(),
      notified_at: z.string().nullable(),
      closed_at: z.string().nullable(),
      resolution_time: z.number().nullable(),
      reopened: z.boolean(),
      /** Its customer is not the order's buyer, who must not hear of it. */
      gift: z.boolean(),
      shop_operation_count: z.int(),
      progress: z.object({ pass: z.string(), done: z.int(), total: z.int() }),
    })
    .partial(),
);
