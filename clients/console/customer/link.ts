import { skipToken, useQuery } from '@tanstack/react-query';
import type { CustomerCase, CustomerEvent } from '../../../policy/contracts/customer-page.ts';
import { ApiError, createClient, path, WAIT } from '../lib/api.ts';
import { shrinkPhoto } from '../lib/shrink.ts';

const CASE = '/v1/customer/case';
const bearer = (token: string) => ({ authorization: `Bearer ${encodeURIComponent(token)}` });
export const clientFor = (token: string) => createClient(() => bearer(token));

export const isExpired = (error: Error | null): boolean => error instanceof ApiError && error.status === 401;

/** Read again while the page is visible, and most often when an answer is on its way. */
export const useCase = (token: string | null) =>
  useQuery({
    queryKey: [CASE, token],
    queryFn: token === null ? skipToken : () => clientFor(token).get<CustomerCase>(CASE),
    refetchInterval({ state: { data, error } }) {
      if (isExpired(error)) return false;
      if (data?.busy) return 1000;
      return data?.closed ? 15_000 : 3000;
    },
  });

/** A message shows at once, while anything else waits for its result. */
export const sendEvent = (token: string, event: CustomerEvent) =>
  clientFor(token).post<CustomerCase>(`${CASE}/events`, event, event.type === 'reply' ? {} : WAIT);

export const sendShown = (token: string, until: string) => clientFor(token).post(`${CASE}/shown`, { until });

export const uploadPhoto = async (token: string, photo: File, to = CASE): Promise<string> =>
  (await clientFor(token).post<{ id: string }>(`${to}/photos`, await shrinkPhoto(photo))).id;

/** By script, because a plain link would need the token in its address. */
export async function saveDocument(token: string, id: string, name: string): Promise<void> {
  const response = await fetch(CASE + path`/documents/${id}`, { headers: bearer(token) });
  if (!response.ok) throw new ApiError(response.status, response.statusText);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

export const saveChoice = (token: string, remember: boolean) =>
  clientFor(token).put(`${CASE}/saved-choice`, { remember });
