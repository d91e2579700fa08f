import type { SupplierClaimStatus } from './contracts.ts';

/** Suppliers skip steps, so each status may jump ahead. None goes back. */
export const NEXT_STATUSES: Record<SupplierClaimStatus, SupplierClaimStatus[]> = {
  submitted: ['acknowledged', 'accepted', 'rejected', 'credited', 'cancelled'],
  acknowledged: ['accepted', 'rejected', 'credited', 'cancelled'],
  accepted: ['credited', 'rejected', 'cancelled'],
  rejected: [],
  credited: [],
  cancelled: [],
};

export const isFinal = (status: SupplierClaimStatus): boolean => NEXT_STATUSES[status].length === 0;
