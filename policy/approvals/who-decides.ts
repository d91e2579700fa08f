import { type CaseKind, KINDS } from '../case-kinds.ts';
import type { ApprovalView } from '../contracts/cases.ts';
import type { Staff } from '../contracts/staff.ts';
import { formatMoney } from '../money.ts';
import { hasRole, worksAt } from '../staff/permissions.ts';

interface Asked {
  roles: string[];
  location_id: string | null;
  requested_by: string | null;
  deputy_ids: string[];
}

/** Null if this person may decide. A deputy stands in at a location that is not theirs, but never for another role. */
export function whyMayNotDecide(staff: Staff, approval: Asked): string | null {
  if (!hasRole(staff, approval.roles)) return `This is for the role ${approval.roles.join(' or ')} to decide`;
  if (staff.id === approval.requested_by) {
    return `Nobody decides their own request; ${staff.deputy_id ? `it has gone to ${staff.deputy_id}` : 'a colleague must'}`;
  }
  if (worksAt(staff, approval.location_id) || approval.deputy_ids.includes(staff.id)) return null;
  return `You do not work at ${approval.location_id}`;
}

export function whyOverLimit(staff: Staff, amount_minor: number, currency: string): string | null {
  if (staff.limit_minor == null || amount_minor <= staff.limit_minor) return null;
  return `${formatMoney(amount_minor, currency)} is above your limit of ${formatMoney(staff.limit_minor, currency)}`;
}

export const hasCustomers = (kind: CaseKind): boolean => KINDS[kind].customers !== 'none';

export const mayAskForPhotos = (
  { owed, subject, inspected }: Pick<ApprovalView, 'owed' | 'subject' | 'inspected'>,
  kind: CaseKind,
): boolean => KINDS[kind].takes_photos === true && !owed && !inspected && ['remedy', 'defect'].includes(subject);
