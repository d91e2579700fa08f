import { role } from '../../policy/contracts/staff.ts';
import { type Permission, ROLES_THAT_MAY, rolesThatMay } from '../../policy/staff/permissions.ts';
import { code, table } from './markdown.ts';

export const roles = () => [
  '# Roles',
  'Every person and every key has one role. `integration` is for your own systems. [The API](api.md#who-sees-what) says how locations narrow it.',
  table(
    ['May', ...role.options.map(code)],
    (Object.keys(ROLES_THAT_MAY) as Permission[]).map((permission) => [
      permission.replaceAll('_', ' '),
      ...role.options.map((name) => (rolesThatMay(permission).includes(name) ? 'yes' : '')),
    ]),
  ),
];
