import type { StaffAudience } from '../contracts/retail.ts';
import type { Role, Staff } from '../contracts/staff.ts';

const OWN_WORK: Partial<Record<Role, StaffAudience[]>> = {
  associate: ['associate', 'floor'],
  specialist: ['specialist'],
  purchasing: ['purchasing'],
  finance: ['finance'],
};

/** Whose tasks this person sees. Undefined for those who see everyone's. */
export const audiencesOf = ({ role }: Staff): StaffAudience[] | undefined => OWN_WORK[role];
