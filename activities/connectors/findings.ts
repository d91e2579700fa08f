import type { Finding } from '../../policy/finding.ts';

export const ok = (says: string): Finding => ({ status: 'ok', says });
export const warning = (says: string, fix: string): Finding => ({ status: 'warning', says, fix });
export const fault = (says: string, fix: string): Finding => ({ status: 'fault', says, fix });

/** Plain HTTP that leaves this machine. */
export const isInTheClear = ({ protocol, hostname }: URL): boolean =>
  protocol === 'http:' && !['localhost', '127.0.0.1', '[::1]'].includes(hostname);
