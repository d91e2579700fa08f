import { notifications } from '@mantine/notifications';
import { skipToken, useQuery } from '@tanstack/react-query';
import { useEffect, useEffectEvent } from 'react';
import type { CaseSummary, CaseView } from '../../../../policy/contracts/cases.ts';
import type { Page } from '../../../../policy/contracts/common.ts';
import { newId, useAction, wasCarriedOutBefore } from '../../lib/action.ts';
import { api, type ApiError, WAIT } from '../../lib/api.ts';
import { useDraft } from '../../lib/drafts.ts';
import { queryClient } from '../../lib/queries.ts';

/**
 * A return that was sent and got no answer. Once the server has said that it does not know it, it is `missing`. It could
 * still be on its way then, so the till keeps looking for it, and sends the next return under its id: only one can count.
 */
type Sent = { return_id: string; try_id: string; missing: boolean } | null;

const warn = (message: string) => notifications.show({ color: 'yellow', message, autoClose: 15_000 });

/** Opens the till's returns. While `in_doubt`, nobody knows whether the last one was paid, and nothing else may be done. */
export function useOpenReturn(onOpened: (case_id: string, how: 'answered' | 'found') => void) {
  const [sent, setSent] = useDraft<Sent>('till sent', null);
  const open = useAction(
    'return',
    async (request: object) => {
      const return_id = sent?.return_id ?? newId();
      setSent({ return_id, try_id: newId(), missing: false });
      try {
        return await api.post<CaseView>('/v1/returns', { ...request, return_id }, WAIT);
      } catch (error) {
        if (!(error as ApiError).uncertain && !wasCarriedOutBefore(error as ApiError)) setSent(sent);
        throw error;
      }
    },
    {
      inline: true,
      onDone(aCase) {
        queryClient.setQueryData(['case', aCase.id], aCase);
        setSent(null);
        onOpened(aCase.id, 'answered');
      },
    },
  );

  const lost = open.pending ? null : sent;
  const search = useQuery({
    // An answer about an earlier try says nothing of this one.
    queryKey: ['lost return', lost?.try_id],
    queryFn: lost ? () => api.get<Page<CaseSummary>>('/v1/cases', { return_id: lost.return_id }) : skipToken,
    refetchInterval: 2000,
  });
  const learn = useEffectEvent(([found]: CaseSummary[]) => {
    if (!lost || (lost.missing && !found)) return;
    open.reset();
    setSent(found ? null : { ...lost, missing: true });
    if (!found) return void warn('That return did not reach Makegood, and nothing was paid. Send it again.');
    warn(`Return ${found.reference} had gone through, although its answer was lost. Check what it holds.`);
    onOpened(found.id, 'found');
  });
  useEffect(() => search.data && learn(search.data.items), [search.data]);

  return { ...open, in_doubt: lost !== null && !lost.missing };
}
export type OpenReturn = ReturnType<typeof useOpenReturn>;
