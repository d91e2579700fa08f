import type { Finding } from '../../../policy/finding.ts';
import { openSession, type SmtpError, type SmtpSettings } from './transport.ts';

/** Connects and logs in, and sends nothing. */
export async function checkSmtp(settings: SmtpSettings): Promise<Finding[]> {
  const { host } = new URL(settings.url);
  const session = openSession(settings);
  try {
    await session.mailer.verify();
    return [{ status: 'ok', says: `${host} accepts the connection` }];
  } catch (error) {
    const { code, responseCode } = error as SmtpError;
    if (code === 'EAUTH' || code === 'ENOAUTH') {
      const fix = 'Correct the user and password in SMTP_URL, writing characters such as @ and # as %40 and %23';
      return [{ status: 'fault', says: `${host} refuses the login`, fix }];
    }
    const fix = 'Check the host and port in SMTP_URL; port 465 takes smtps:// and port 587 takes smtp://';
    return [{ status: 'fault', says: `No session with ${host} (${responseCode ?? code})`, fix }];
  } finally {
    session.close();
  }
}
