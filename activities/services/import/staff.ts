import { id } from '../../../policy/contracts/common.ts';
import { parseOrRefuse } from '../../../policy/contracts/parse.ts';
import { type Role, staffInput } from '../../../policy/contracts/staff.ts';
import { idFrom } from '../../../policy/names.ts';
import { refuseField } from '../../../policy/refusal.ts';
import type { Columns } from '../../files/table/index.ts';
import { putStaff } from '../access/staff.ts';
import { eachRecord, type ImportContext, type Importer, listOf, stated } from './importer.ts';
import { loadLocations, LOCATION_ALIASES } from './named-records.ts';
import { choicesOf, vocabulary } from './vocabulary.ts';

export const STAFF_COLUMNS = {
  staff_id: { type: 'id', aliases: ['user name', 'login', 'employee id', 'employee number', 'id'] },
  name: { type: 'text', aliases: ['full name', 'employee name', 'employee', 'naam'] },
  email: { type: 'text', aliases: ['email address', 'work email'] },
  role: { type: 'text', required: true, aliases: ['job title', 'rol', 'functie'] },
  location_ids: { type: 'text', aliases: ['locations', 'stores', 'location id', ...LOCATION_ALIASES] },
  limit: { type: 'money', aliases: ['approval limit'] },
  slack_user_id: { type: 'id', aliases: ['slack id'] },
  deputy_id: { type: 'id', aliases: ['deputy'] },
} as const satisfies Columns;

const role = vocabulary<Role>('role', {
  associate: ['cashier', 'sales associate', 'sales assistant', 'verkoper'],
  supervisor: ['store manager', 'shift lead', 'filiaalmanager'],
  specialist: ['support', 'customer service', 'klantenservice'],
  purchasing: ['buyer', 'inkoop'],
  finance: ['accountant', 'boekhouder'],
  admin: ['administrator'],
  integration: [],
});

const staffRow = staffInput.extend({ staff_id: id });

export async function staffImporter(context: ImportContext): Promise<Importer<typeof STAFF_COLUMNS>> {
  const { tenant, actor = 'cli' } = context;
  const locations = await loadLocations(context);
  const idOf = (text: string) => (locations.find(text) ?? locations.unknown(text)).id;

  return {
    columns: STAFF_COLUMNS,
    choices: choicesOf({ role }),
    keyOf: ({ staff_id, email, name }) => staff_id ?? email?.toLowerCase() ?? (name ? idFrom(name) : ''),
    save: eachRecord('staff', async (trx, key, said) => {
      if (key === '') throw refuseField('staff_id', 'is empty, and so are the email and the name');
      const stored = await trx('staff').where({ tenant_id: tenant.id, id: key }).first();
      // An old list must not let them back in.
      if (stored?.removed_at) throw refuseField('staff_id', 'was removed. Add them again by hand if they are back');
      const { limit, location_ids: places, ...values } = said(stored);
      const location_ids = (places && locations.find(places) ? [places] : listOf(places))?.map(idOf);
      const given = stated({ ...values, role: role(values.role), limit_minor: limit, location_ids });
      const { staff_id: _, ...staff } = parseOrRefuse(staffRow, { ...stored, ...given, staff_id: key });
      const shown = {
        id: key,
        name: staff.name,
        role: staff.role,
        locations: staff.location_ids?.join(', ') ?? 'All',
        limit: staff.limit_minor,
      };
      return [await putStaff(trx, tenant.id, key, staff, actor), shown];
    }),
  };
}
