import { once } from 'node:events';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { afterAll } from 'vitest';
import { scripts } from './loopback.ts';

const refusal = (responseCode) => Object.assign(new Error('As scripted'), { responseCode });

/** A real SMTP server that asks for a password. Call it at the top level of a test file and pass its `env` to `useStack`. */
export async function useSmtp() {
  const script = scripts();
  const mails = [];
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 50,
    onAuth: ({ username, password }, _session, done) =>
      password === 'p@ss word' ? done(null, { user: username }) : done(refusal(535)),
    onRcptTo({ address }, session, done) {
      session.reply = script.next(address);
      if (session.reply !== 'hang early') done(typeof session.reply === 'number' ? refusal(session.reply) : null);
    },
    onData(stream, session, done) {
      // A sender that is killed halfway has sent nothing.
      stream.on('error', () => {});
      simpleParser(stream).then((mail) => {
        mails.push({ ...mail, recipients: session.envelope.rcptTo.map(({ address }) => address) });
        if (session.reply !== 'hang') done();
      }, done);
    },
  });
  // A client that gives up resets its connection.
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => new Promise((resolve) => server.close(resolve)));

  return {
    env: {
      SMTP_URL: `smtp://shop:p%40ss%20word@127.0.0.1:${server.server.address().port}`,
      SMTP_FROM: 'The Shop <care@shop.example>',
    },
    mails,
    to: (address) => mails.filter(({ recipients }) => recipients.includes(address)),
    /** The next replies for this address: a status code, `'hang'` once the mail is in, or `'hang early'` before it. */
    script: script.add,
  };
}
