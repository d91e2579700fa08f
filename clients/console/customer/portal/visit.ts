export const VISIT = '/v1/customer/visit';

/** It lasts as long as the tab, so that a look at one's email loses nothing. */
export interface PortalVisit {
  purpose: 'return' | 'withdraw' | 'gift';
  token: string;
  verified: boolean;
  name: string;
  gift_email: string;
}

export const NO_VISIT: PortalVisit = { purpose: 'return', token: '', verified: false, name: '', gift_email: '' };
