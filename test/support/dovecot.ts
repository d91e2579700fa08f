import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmod, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { ImapFlow } from 'imapflow';
import { createTransport } from 'nodemailer';
import { afterAll } from 'vitest';
import { eventually } from './eventually.ts';

const PASSWORD = 'p@ss word';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A real Dovecot 2.3 on loopback, on which every user exists and has the same password. */
export async function useDovecot(atEnd = afterAll) {
  const [folder, port] = [await mkdtemp(join(tmpdir(), 'makegood-imap-')), await freePort()];
  await chmod(folder, 0o777);
  const { username, uid, gid } = userInfo();
  const own = `default_login_user = ${username}\ndefault_internal_user = ${username}\ndefault_internal_group = ${gid}`;
  const config = `
${uid === 0 ? '' : own}
base_dir = ${folder}/run
state_dir = ${folder}/state
log_path = ${folder}/log
protocols = imap
listen = 127.0.0.1
ssl = no
auth_failure_delay = 0
first_valid_uid = 1
mail_max_userip_connections = 100
mail_location = maildir:${folder}/%u
passdb {
  driver = static
  args = password=${Buffer.from(PASSWORD).toString('base64').replace(/^/, '{PLAIN.BASE64}')}
}
userdb {
  driver = static
  args = uid=${uid || 65_534} gid=${gid || 65_534} home=${folder}/%u
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  inet_listener imap {
    port = ${port}
  }
}
`;
  await writeFile(join(folder, 'dovecot.conf'), config);
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const server = spawn('dovecot', ['-F', '-c', join(folder, 'dovecot.conf')], {
    env,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  await once(server, 'spawn');
  process.once('exit', () => server.kill());
  atEnd(async () => {
    server.kill();
    await once(server, 'exit');
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  });

  async function as(user, work) {
    const client = new ImapFlow({
      host: '127.0.0.1',
      port,
      secure: false,
      auth: { user, pass: PASSWORD },
      logger: false,
    });
    client.on('error', () => {});
    await client.connect();
    return work(client).finally(() => client.logout());
  }
  await eventually(() => as('first', async () => true).catch(() => false), Boolean);

  const composer = createTransport({ streamTransport: true, buffer: true, newline: 'windows' });
  return {
    as,
    urlOf: (user, password = PASSWORD) => `imap://${user}:${encodeURIComponent(password)}@127.0.0.1:${port}`,
    /** Puts a mail in the user's inbox, from nodemailer's fields or as it is. */
    async deliver(user, mail, received_at) {
      const fields = { to: 'care@shop.example', messageId: `<${randomUUID()}@example.com>`, ...mail };
      const source = typeof mail === 'string' ? mail : (await composer.sendMail(fields)).message;
      await as(user, (client) => client.append('INBOX', source, [], received_at));
      return fields;
    },
  };
}

/** An answer to a mail of ours, as a mail program writes it. */
export const replyTo = (ours, from, words, more = {}) => ({
  from,
  subject: ours.subject,
  inReplyTo: ours.messageId,
  references: [ours.references ?? [], ours.messageId].flat(),
  text: `${words}\n\nOn Mon, 5 Jan 2026 at 10:02, The Shop <care@shop.example> wrote:\n${ours.text.replaceAll(/^/gm, '> ')}`,
  ...more,
});
