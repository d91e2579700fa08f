import { ImapFlow } from 'imapflow';
import type { Finding } from '../../../policy/finding.ts';
import { fault, ok } from '../findings.ts';
import { type Mail, readMail } from './mail.ts';
import type { Mailbox } from './settings.ts';

/** A little above what the large providers carry. */
const MOST_BYTES = 36 * 2 ** 20;
const MAILS_PER_VISIT = 50;
const DAY_MS = 86_400_000;
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3})$/;

/** How far the mailbox has been read. A server that renumbers its mail changes `uid_validity`. */
export interface Cursor {
  uid_validity: string | null;
  last_uid: number;
  first_read_at: Date;
  read_at: Date | null;
}

/** People may use the mailbox too, so nothing in it is marked, moved or deleted. */
async function visit<Result>(
  mailbox: Mailbox,
  work: (client: ImapFlow, uid_validity: string, uid_next: number) => Promise<Result>,
) {
  const { host, port, secure, auth, folder } = mailbox;
  const client = new ImapFlow({
    host,
    port,
    secure,
    auth,
    // The password never crosses a network in the clear.
    doSTARTTLS: secure ? undefined : !LOOPBACK.test(host),
    logger: false,
    disableAutoIdle: true,
    connectionTimeout: 10_000,
    greetingTimeout: 10_000,
    socketTimeout: 60_000,
  });
  // The command under way fails too.
  client.on('error', () => {});
  try {
    await client.connect();
    const { uidValidity, uidNext } = await client.mailboxOpen(folder, { readOnly: true });
    const result = await work(client, String(uidValidity), uidNext);
    await client.logout();
    return result;
  } finally {
    client.close();
  }
}

/** Hands over new mail, oldest first. `take` must store the place before it returns, and says whether to go on. */
export const readNewMail = (
  mailbox: Mailbox,
  cursor: Cursor,
  take: (mail: Mail | null, place: Pick<Cursor, 'uid_validity' | 'last_uid'>) => Promise<boolean>,
): Promise<{ more: boolean }> =>
  visit(mailbox, async (client, uid_validity, uid_next) => {
    const is_known = uid_validity === cursor.uid_validity;
    const last_uid = is_known ? cursor.last_uid : 0;
    const since = new Date((cursor.read_at ?? cursor.first_read_at).getTime() - 2 * DAY_MS);
    const found = await client.search(is_known ? { uid: `${last_uid + 1}:*` } : { since }, { uid: true });
    if (!found) throw new Error('The mailbox could not be searched');
    const uids = found.filter((uid) => uid > last_uid).toSorted((a, b) => a - b);
    if (!is_known) await take(null, { uid_validity, last_uid: (uids[0] ?? uid_next) - 1 });

    for (const uid of uids.slice(0, MAILS_PER_VISIT)) {
      const head = await client.fetchOne(`${uid}`, { size: true, internalDate: true, headers: true }, { uid: true });
      const is_new = head && new Date(head.internalDate ?? Date.now()) >= cursor.first_read_at;
      const whole =
        is_new && (head.size ?? 0) <= MOST_BYTES && (await client.fetchOne(`${uid}`, { source: true }, { uid: true }));
      const mail = is_new && head.headers ? await readMail(head.headers, whole ? whole.source : undefined) : null;
      if (!(await take(mail, { uid_validity, last_uid: uid }))) return { more: true };
    }
    return { more: uids.length > MAILS_PER_VISIT };
  });

export const checkMailbox = (mailbox: Mailbox): Promise<Finding> =>
  visit(mailbox, async () => ok(`${mailbox.folder} at ${mailbox.host} can be read`)).catch(
    (error: { authenticationFailed?: boolean; mailboxMissing?: boolean; code?: string }) =>
      error.authenticationFailed
        ? fault(
            `${mailbox.host} refuses the login`,
            'Correct the user and password in IMAP_URL, writing @ and # as %40 and %23. Many providers want an app password',
          )
        : error.mailboxMissing
          ? fault(`There is no folder ${mailbox.folder}`, 'Correct the end of IMAP_URL')
          : fault(
              `No session with ${mailbox.host} (${error.code ?? 'no TLS'})`,
              'Check the host and port in IMAP_URL; port 993 takes imaps://',
            ),
  );
