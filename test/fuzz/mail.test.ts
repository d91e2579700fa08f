import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readMail } from '../../activities/connectors/imap/mail.ts';
import { mailIdOf, readMailId } from '../../activities/connectors/smtp/message-id.ts';
import { email } from '../../policy/contracts/common.ts';
import { LIMITS } from '../../policy/limits.ts';
import { holds, holdsAsync, noise, unstorableIn } from './fuzz.ts';

const FROM = 'From: Ada Visser <ada@example.com>';
const SECRET = 'ab'.repeat(16);

function read(headers, body) {
  const head = Buffer.from(`${headers.join('\r\n')}\r\n\r\n`);
  return readMail(head, Buffer.concat([head, Buffer.from(body)]));
}

// Encoded words that hold a NUL, half a pair, and no character at all.
const ENCODED = ['=?utf-8?Q?=00?=', '=?utf-16le?B?Pdg=?=', '=?nonsense?B?/w?=', '=?utf-8?B?'];
const headerValue = noise([
  ...ENCODED,
  'ada',
  '@',
  'example.com',
  'xn--',
  '<',
  '>',
  '<a@b.c>',
  '"',
  ',',
  ':',
  ';',
  ' ',
  '\r\n ',
  '\0',
  '😀',
]);
const header = fc
  .tuple(
    fc.constantFrom(
      'From',
      'Subject',
      'Subject',
      'Message-ID',
      'In-Reply-To',
      'References',
      'Date',
      'X-Failed-Recipients',
    ),
    headerValue,
  )
  .map((pair) => pair.join(': '));
const TYPES = [
  'text/plain',
  'text/plain; charset=utf-16le',
  'text/plain; format=flowed; delsp=yes',
  'text/html',
  'multipart/mixed; boundary=b',
  'multipart/report; boundary=b',
  'message/rfc822',
  ...ENCODED.map((name) => `image/jpeg; name="${name}"`),
];
// oxfmt-ignore
const BODY = [
  ...TYPES.map((type) => `\r\n--b\r\nContent-Type: ${type}\r\n\r\n`),
  '\r\n--b\r\nContent-Type: message/delivery-status\r\n\r\nAction: failed\r\n', '\r\nMessage-ID: <a\0@b.c>\r\n', '\r\n--b--',
  'Yes', 'Ada', '\r\n', '> ', '-- ', 'On Monday, a wrote:', '=00', '=D8', '\0', '&#0;', '&#xd83d;', '<blockquote>', '<a href="', '😀'.repeat(301), 'a',
];

test('any mail is read as storable words, as a bounce, or not at all', async () => {
  const mail = fc.record({
    headers: fc.array(header, { maxLength: 3 }),
    type: fc.constantFrom(...TYPES),
    encoding: fc.constantFrom('8bit', '8bit', 'base64', 'quoted-printable'),
    body: noise(BODY),
  });
  let written_by_people = 0;
  await holdsAsync(
    mail,
    async ({ headers, type, encoding, body }) => {
      const found = await read(
        [FROM, ...headers, `Content-Type: ${type}`, `Content-Transfer-Encoding: ${encoding}`],
        body,
      );
      expect(unstorableIn(found)).toEqual([]);
      if (!found?.written) return;
      written_by_people++;
      expect(email.parse(found.written.from)).toBe(found.written.from);
      expect(found.written.text.length).toBeLessThanOrEqual(LIMITS.text_length);
    },
    300,
  );
  expect(written_by_people).toBeGreaterThan(100);
});

test('any bytes are read without a crash', () =>
  holdsAsync(fc.uint8Array({ maxLength: 200 }), async (bytes) => {
    expect(await readMail(Buffer.from(bytes), Buffer.from(bytes))).toBeNull();
  }));

test('a run of empty lines is read as one', async () => {
  expect((await read([FROM], `Yes${' \r\n'.repeat(5000)}please`)).written.text).toBe('Yes\n\nplease');
});

test('a mail that the patterns for quotes cannot finish keeps its own words', async () => {
  const almost_a_quote = `\n${'1'.repeat(200)}${'from'.repeat(30)}${'<'.repeat(150)}\n`;
  const { text } = (await read([FROM], `It burned my hand\n> Yes\n${almost_a_quote.repeat(40)}`)).written;
  expect(text).toMatch(/^It burned my hand\n/);
});

test('our Message-ID reads back, and any other is storable or is not ours', () => {
  holds(fc.string({ unit: 'grapheme', minLength: 1 }), (given) => {
    const message = { id: `${given.replaceAll('\0', '')}-1`, secret: SECRET };
    expect(readMailId(mailIdOf(message, 'shop.example'))).toEqual(message);
  });
  holds(noise(['AAAA', '7aC9', '_', '-', 'A', '.', '@', '=']), (rest) => {
    expect(unstorableIn(readMailId(`<${SECRET}.${rest}@shop.example>`))).toEqual([]);
  });
});
