import type { ContentCreateRequest } from 'twilio/lib/rest/content/v1/content.js';
import { buttonId } from '../../../policy/messages/buttons.ts';
import { shorten } from '../../../policy/messages/shorten.ts';
import type { Db } from '../../db/database.ts';
import type { MessageRow } from '../capabilities/message.ts';
import type { TwilioAccount } from './account.ts';

// Buttons exist only in content templates. Inside the 24-hour window those need no approval, so we keep one for each
// number of lines and of options, made entirely of variables. No customer's text is stored in the account's library.

const MOST_BUTTONS = 3;
const MOST_LIST_ITEMS = 10;
const MOST_LINES = 16;
const LONGEST_BODY = 1024;
const LONGEST_TITLE = 20;
const LONGEST_DESCRIPTION = 72;

export interface Content {
  contentSid: string;
  contentVariables?: string;
}

/** WhatsApp refuses a variable that is empty, or holds a line break, a tab or a run of spaces. */
export function contentOf(contentSid: string, values: string[]): Content {
  const numbered = values.map((value, index) => [index + 1, value.replaceAll(/[\r\n\t ]+/g, ' ').trim() || '-']);
  return { contentSid, ...(values.length > 0 && { contentVariables: JSON.stringify(Object.fromEntries(numbered)) }) };
}

/** A variable may not open or close the body, nor touch another. */
const framed = (lines: string[]) => `💬 ${lines.join('\n· ')}\n👇`;

const linesOf = (text: string) => text.split('\n').filter((line) => line.trim());

/** If not, the message is sent as text, which numbers its options anyway. */
export function fitsButtons({ choices, text }: MessageRow): boolean {
  const lines = linesOf(text);
  const fits = choices.length <= MOST_LIST_ITEMS && lines.length <= MOST_LINES && framed(lines).length <= LONGEST_BODY;
  return choices.length > 0 && fits;
}

/** For a message that `fitsButtons`. Undefined if its layout cannot be had. */
export async function buttonsFor(db: Db, account: TwilioAccount, message: MessageRow): Promise<Content | undefined> {
  const { choices } = message;
  const lines = linesOf(message.text);
  const sid = await layoutSid(db, account, lines.length, choices.length).catch(() => undefined);
  // A tap sends the title as a message. Its number keeps a label such as "Cancel" from being an opt-out.
  const options = choices.flatMap((label, index) => [
    shorten(`${index + 1}. ${label}`, LONGEST_TITLE),
    buttonId(message.position, index + 1),
  ]);
  const descriptions = choices.length > MOST_BUTTONS ? choices.map((label) => shorten(label, LONGEST_DESCRIPTION)) : [];
  return sid ? contentOf(sid, [...lines, ...options, ...descriptions]) : undefined;
}

async function layoutSid(db: Db, account: TwilioAccount, lines: number, options: number): Promise<string> {
  const key = {
    account_sid: account.sid,
    name: `makegood_${lines}_lines_${options}_${options > MOST_BUTTONS ? 'items' : 'options'}`,
  };
  const known = await db('twilio_contents').where(key).first<{ sid: string } | undefined>('sid');
  if (known) return known.sid;
  const { sid } = await account.quick_client.content.v1.contents.create(layout(key.name, lines, options));
  await db('twilio_contents')
    .insert({ ...key, sid })
    .onConflict()
    .ignore();
  return sid;
}

function layout(friendly_name: string, lines: number, options: number): ContentCreateRequest {
  const variables: Record<string, string> = {};
  const variable = () => {
    const number = Object.keys(variables).length + 1;
    variables[number] = `sample ${number}`;
    return `{{${number}}}`;
  };
  const body = framed(Array.from({ length: lines }, variable));
  const actions = Array.from({ length: options }, () => ({ title: variable(), id: variable() }));
  const items = () => actions.map(({ title, id }) => ({ item: title, id, description: variable() }));
  const types =
    options <= MOST_BUTTONS
      ? { 'twilio/quick-reply': { body, actions } }
      : { 'twilio/list-picker': { body, button: `1 – ${options}`, items: items() } };
  // The SDK sends this object as it is, so it takes the API's names rather than those of the SDK's type.
  return { friendly_name, language: 'en', variables, types } as ContentCreateRequest;
}

export async function forgetContent(db: Db, account: TwilioAccount, sid: string): Promise<void> {
  await db('twilio_contents').where({ account_sid: account.sid, sid }).delete();
}
