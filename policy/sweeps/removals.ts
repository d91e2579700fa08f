import type { SweepAction } from './contracts.ts';

export const REMOVALS: SweepAction[] = ['PULL_FROM_SALE', 'DONATE_OR_WRITE_OFF'];
export const isRemoval = (action: SweepAction): boolean => REMOVALS.includes(action);
