export const TOLD_IN_WORDS = { not_yet: 'Not yet', told: 'Told', unreached: 'Not reached' };

const REFUND_IN_WORDS: Partial<Record<string, string>> = {
  pending: 'Not yet',
  approved: 'Being paid',
  paying: 'Being paid',
  applied: 'Refunded',
  elsewhere: 'Open: waits for another case',
  made_good: 'Made good in another case',
  in_store: 'Left for a return at a till',
  rejected: 'Left out',
  flagged: 'Needs a look by hand',
};

/** By the status of a sale's entry. */
export const refundInWords = (status: string): string => REFUND_IN_WORDS[status] ?? 'Waits for approval';
