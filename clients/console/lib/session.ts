import { queryOptions } from '@tanstack/react-query';
import { createContext, use } from 'react';
import type { SessionView } from '../../../policy/contracts/sessions.ts';
import type { Role, Staff } from '../../../policy/contracts/staff.ts';
import { api, ApiError, staffAccess } from './api.ts';
import { queryClient } from './queries.ts';

/** The roles of people, as opposed to systems. */
export const STAFF_ROLES: Role[] = ['associate', 'supervisor', 'specialist', 'purchasing', 'finance', 'admin'];

export const SessionContext = createContext<SessionView | null>(null);

export const sessionQuery = queryOptions({
  queryKey: ['session'],
  async queryFn() {
    const session = await api.get<SessionView>('/v1/session').catch((error: unknown) => {
      if (error instanceof ApiError && error.status === 401) return null;
      throw error;
    });
    staffAccess.csrf_token = session?.csrf_token ?? '';
    return session;
  },
});

/** Nothing that was read for one person is shown to the next. */
export function enterSession(session: SessionView | null): void {
  staffAccess.csrf_token = session?.csrf_token ?? '';
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'session' });
  queryClient.setQueryData(sessionQuery.queryKey, session);
}

staffAccess.onExpired = () => enterSession(null);

export function useSession(): SessionView {
  const session = use(SessionContext);
  if (!session) throw new Error('This screen needs a session');
  return session;
}

/** In the form that the pure checks of `policy/` take. */
export function useStaff(): Staff {
  const { staff, tenant } = useSession();
  return { ...staff, tenant_id: tenant.id };
}
