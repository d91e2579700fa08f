import type { ClaimStatus } from './contracts.ts';

/** Suppliers skip steps, so each status may jump ahead. None goes back. */
export const NEXT_STATUSES: Record<ClaimStatus, ClaimStatus[]> = {
  submitted: ['acknowledged', 'accepted', 'rejected', 'credited', 'cancelled'],
  acknowledged: ['accepted', 'rejected', 'credited', 'cancelled'],
  accepted: ['credited', 'rejected', 'cancelled'],
  rejected: [],
  credited: [],
  cancelled: [],
};

export const isFinal = (status: ClaimStatus): boolean => NEXT_STATUSES[status].length === 0;
