import { worksAt } from '../../../policy/staff/permissions.ts';
import { useAll } from './queries.ts';
import { useStaff } from './session.ts';

const asOption = ({ id, name }: { id: string; name?: string | null }) => ({ value: id, label: name ?? id });

/** `all`, `stores`, `mine` and `filter` are ready to be a select's options. */
export function useLocations() {
  const staff = useStaff();
  const query = useAll<{ id: string; name?: string | null; kind: string }>('/v1/locations');
  const locations = query.data ?? [];
  const all = locations.map(asOption);
  const mine = all.filter(({ value }) => worksAt(staff, value));
  return {
    query,
    all,
    stores: locations.filter(({ kind }) => kind === 'store').map(asOption),
    mine,
    filter: [{ value: '', label: staff.location_ids ? 'Your locations' : 'Everywhere' }, ...mine],
    nameOf: (id: string | null) => all.find(({ value }) => value === id)?.label ?? id ?? '',
  };
}
