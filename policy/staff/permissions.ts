import { type CaseKind, KINDS } from '../case-kinds.ts';
import type { Role, Staff } from '../contracts/staff.ts';
import { forbidden } from '../refusal.ts';

/** An admin may do everything, so is not listed. */
export const ROLES_THAT_MAY = {
  read: ['integration', 'associate', 'supervisor', 'specialist', 'purchasing', 'finance'],
  // A case shows the codes that spend store credit, and finance moves nothing.
  read_cases: ['integration', 'associate', 'supervisor', 'specialist', 'purchasing'],
  read_reports: ['integration', 'supervisor', 'finance'],
  read_books: ['finance'],
  read_staff: ['integration', 'supervisor'],
  write_retail_data: ['integration'],
  handle_personal_data: ['integration'],
  upload_files: ['integration', 'associate', 'supervisor', 'specialist', 'purchasing'],
  open_returns: ['integration', 'associate', 'supervisor'],
  receive_goods: ['integration', 'associate', 'supervisor', 'specialist'],
  report_progress: ['integration', 'supervisor'],
  report_issues: ['integration', 'associate', 'specialist'],
  correct_issues: ['supervisor'],
  start_recalls: ['integration', 'supervisor', 'purchasing'],
  walk_floor: ['integration', 'associate', 'supervisor'],
  run_batches: ['integration', 'supervisor'],
  report_pick_fails: ['integration', 'supervisor'],
  open_conversations: ['integration', 'supervisor', 'specialist'],
  work_handoffs: ['supervisor', 'specialist'],
  send_events: ['integration', 'associate', 'supervisor', 'specialist', 'purchasing'],
  answer_messages: ['integration', 'supervisor', 'specialist'],
  spend_credit: ['integration', 'associate', 'supervisor'],
  reverse_spends: ['integration', 'supervisor'],
  mend_payments: ['supervisor'],
  decide: ['supervisor', 'specialist', 'purchasing'],
  administer: [],
} as const satisfies Record<string, Role[]>;
export type Permission = keyof typeof ROLES_THAT_MAY;

export const rolesThatMay = (permission: Permission): Role[] => ['admin', ...ROLES_THAT_MAY[permission]];

export const hasRole = (staff: Staff, roles: readonly string[]): boolean =>
  staff.role === 'admin' || roles.includes(staff.role);

export const worksAt = (staff: Staff, location_id: string | null): boolean =>
  !staff.location_ids || location_id === null || staff.location_ids.includes(location_id);

export const permissionsOf = (staff: Staff): string[] =>
  Object.entries(ROLES_THAT_MAY).flatMap(([permission, roles]) => (hasRole(staff, roles) ? [permission] : []));

export function requirePermission(staff: Staff, permission: Permission): void {
  if (hasRole(staff, ROLES_THAT_MAY[permission])) return;
  throw forbidden(`This needs the role ${rolesThatMay(permission).join(' or ')}, and yours is ${staff.role}`);
}

export const mayWork = (staff: Staff, kind: CaseKind, location_ids: readonly (string | null)[]): boolean =>
  hasRole(staff, KINDS[kind].worked_by) && location_ids.some((id) => worksAt(staff, id));

export function requireMayWork(staff: Staff, kind: CaseKind, location_ids: readonly (string | null)[]): void {
  if (!hasRole(staff, KINDS[kind].worked_by)) throw forbidden(`The role ${staff.role} does not work on a ${kind} case`);
  if (!location_ids.some((id) => worksAt(staff, id))) throw forbidden(`You do not work at ${location_ids[0]}`);
}
