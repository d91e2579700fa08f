import { createClient, path } from '../../sdk/transport.ts';
import { shrinkPhoto } from './shrink.ts';

export { ApiError, createClient, path, type Query, withQuery } from '../../sdk/transport.ts';

/** Set by the session, which in turn is read through this client. */
export const staffAccess = { csrf_token: '', onExpired: () => {} };

export const api = createClient(() => ({ 'x-csrf-token': staffAccess.csrf_token }), {
  onUnauthenticated: () => staffAccess.onExpired(),
});

/** The query for a POST whose answer should be the case at rest. */
export const WAIT = { wait: 15 };

export const fileUrl = (id: string): string => path`/v1/files/${id}`;

export const uploadFile = async (file: File): Promise<string> =>
  (await api.post<{ id: string }>('/v1/files', await shrinkPhoto(file), { name: file.name })).id;
