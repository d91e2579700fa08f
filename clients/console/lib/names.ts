import type { NamesView } from '../../../policy/contracts/setup.ts';
import { useGet } from './queries.ts';

const nameIn = (names: Record<string, string> = {}, id: string): string =>
  (Object.hasOwn(names, id) && names[id]) || id;

/** Each gives the id itself where there is no name. */
export function useNames() {
  const { data } = useGet<NamesView>('/v1/names');
  return {
    /** It takes an id, or an actor of the audit trail. */
    person: (who: string | null | undefined) =>
      who === 'system' ? 'Makegood' : nameIn(data?.staff, who?.replace(/^staff:/, '') ?? ''),
    supplier: (id: string | null | undefined) => nameIn(data?.suppliers, id ?? ''),
  };
}
