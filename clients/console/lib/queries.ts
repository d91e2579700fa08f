import { keepPreviousData, QueryClient, skipToken, useInfiniteQuery, useQuery } from '@tanstack/react-query';
import type { Page } from '../../../policy/contracts/common.ts';
import { api, ApiError, type Query } from './api.ts';

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: 'always',
      refetchOnReconnect: true,
      retry: (failures, error) => failures < 1 && error instanceof ApiError && error.uncertain,
    },
    // A request held back while offline would go out later, when nobody expects it any more.
    mutations: { networkMode: 'always' },
  },
});

interface Options {
  /** Read again whenever the server says that it has changed. */
  live?: boolean;
  /** Show the last result while a changed query loads. */
  keep?: boolean;
}

export const settings = ({ live, keep }: Options) => ({
  meta: { live },
  // For what changes by the clock alone, such as how long something has waited.
  refetchInterval: live && 60_000,
  placeholderData: keep ? keepPreviousData : undefined,
});

/** Reads one resource. With no `url`, it waits. */
export const useGet = <Result>(url: string | null, query: Query = {}, options: Options = {}) =>
  useQuery({
    queryKey: [url, query],
    queryFn: url === null ? skipToken : () => api.get<Result>(url, query),
    ...settings(options),
  });

/** Reads a list a page at a time; `<More>` asks for the next. */
export const usePages = <Item>(url: string, query: Query = {}, options: Options = {}) =>
  useInfiniteQuery({
    queryKey: [url, query, 'pages'],
    queryFn: ({ pageParam }) => api.get<Page<Item>>(url, { limit: 50, ...query, cursor: pageParam }),
    initialPageParam: '',
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    ...settings(options),
  });

/** Reads a list to its end. */
export const useAll = <Item>(url: string | null, query: Query = {}, options: Options = {}) =>
  useQuery({
    queryKey: [url, query, 'all'],
    queryFn: url === null ? skipToken : () => readAll<Item>(url, query),
    ...settings(options),
  });

async function readAll<Item>(url: string, query: Query, cursor?: string): Promise<Item[]> {
  const { items, next_cursor } = await api.get<Page<Item>>(url, { ...query, limit: 1000, cursor });
  return next_cursor === null ? items : [...items, ...(await readAll<Item>(url, query, next_cursor))];
}
