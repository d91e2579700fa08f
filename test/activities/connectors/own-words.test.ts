import { expect, test } from 'vitest';
import { readMail } from '../../../activities/connectors/imap/mail.ts';
import { ownWords } from '../../../activities/connectors/imap/own-words.ts';
import { readConsent } from '../../../policy/conversations/language/consent.ts';

test.each([
  ['Yes\n\nRegards\nAda\n\nP.S. Only the scarf, I still want the lamp!', 'unclear'],
  ['Ok\nCheers\nActually wait, no, do not cancel it', 'unclear'],
  ['Yes\n--\nbut only the shirt', 'unclear'],
  ['Yes\nCheers\nONLY THE SCARF', 'unclear'],
  ['Yes\n\nSent from my iPhone', 'yes'],
  ['Hi Web Shop,\n\nYes please.', 'yes'],
  ['Yes\n\nAda Bos\nSenior Buyer | Acme Ltd\n+31 6 1234 5678\nada@example.com', 'yes'],
  ['Ja\n\nMet vriendelijke groet,\nNel van Dam\n\nVan: Shop\nVerzonden: maandag\n\nShall I go ahead?', 'yes'],
  ['Yes\n________________________________\nFrom: Shop <care@shop.example>\n\nShall I go ahead?', 'yes'],
  ['Yes\n\nKind regards,\nAda\n\nOn Mon, 5 Jan 2026, Shop <care@shop.example> wrote:\n> Shall I go ahead?', 'yes'],
])('%j answers %s', (text, consent) => {
  expect(readConsent(ownWords(text, 'Ada Bos'))).toBe(consent);
});

test.each([
  'Sent from your warehouse on Monday, my lamp caught fire and burned my hand.',
  'Hi, cancel order 72\nIt is late',
  'My new address is\nAda Bos\nDorpsstraat 5\n1234 AB Delft',
])('nothing is lost of %j', (text) => {
  expect(ownWords(`Hello,\n${text}`, 'Ada Bos')).toBe(text);
});

test.each([
  ['From: noreply@shop.example\nReply-To: max@example.com', 'max@example.com'],
  ['From: noreply@news.example\nReply-To: sales@news.example', undefined],
  ['From: noreply@shop.example', undefined],
  ['From: max@example.com\nReply-To: max@other.example\nAuto-Submitted: auto-replied', undefined],
])('a mail with %j is from %s', async (headers, sender) => {
  const source = Buffer.from(`${headers}\n\nWhere is my order?`);
  expect((await readMail(source, source))?.written.from).toBe(sender);
});
