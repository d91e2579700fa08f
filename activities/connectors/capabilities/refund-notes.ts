import type { ProviderRefund } from '../../../policy/ledger/provider-refunds.ts';

// Where a refund has no tags, its note says that it is ours.

export const paymentNote = (key: string): string => `Makegood refund ${key}`;
export const recordNote = (remedy_id: string): string => `Makegood has already paid this: ${remedy_id}`;
export const keyIn = (note: string | null | undefined): string | null =>
  /^Makegood refund (\S+)$/.exec(note ?? '')?.[1] ?? null;
export const isRecord = (note: string | null | undefined): boolean => note?.startsWith(recordNote('')) === true;

export type DatedRefund = ProviderRefund & { made_at: string };
