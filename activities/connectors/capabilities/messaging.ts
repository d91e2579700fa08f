import type { FileRow } from '../../files/stored.ts';
import type { Channel, MessageRow } from './message.ts';

export type SendResult =
  | { status: 'sent'; provider_ref?: string }
  /** Certainly not sent, and worth trying again on this channel. */
  | { status: 'busy'; code: string; retry_after_ms?: number }
  /** Certainly not sent, and the next channel should be tried. */
  | { status: 'failed'; code: string; opted_out?: boolean };

/** What a transport may need besides the message. */
export interface Sending {
  /** The attempt's number, for a receipt to quote. */
  attempt: number;
  /** Only for a transport that `attaches_files`. */
  files: FileRow[];
  /** The `provider_ref`s of the case's earlier messages to this address, oldest first. */
  thread: string[];
  /** The customer's page, or for staff the case's. It follows the text wherever it fits, and is never stored with the message. */
  link?: string;
  /** The message is of no use without the link, so it is not sent without. */
  needs_link?: boolean;
  /** The last email that the recipient wrote on this case. */
  answers?: { mail_id: string; subject: string | null };
  /** Who reads an answer, where Makegood does not. */
  reply_to?: string;
  /** Outside WhatsApp's window: the approved template to send instead of the text. */
  approved?: { sid: string; variables: string[] };
}

/** `send` throws when it does not know. Delivery is then unknown, and this channel is not tried again. */
export interface Transport {
  name: string;
  /** Where staff messages go when their location names no channel. */
  default_address?: string;
  attaches_files?: boolean;
  /** It keeps one card for each approval, and knows what it has posted, so a message about one is safe to repeat. */
  keeps_cards?: boolean;
  /** Whether a reply from this address would reach us. If not, nobody is asked for one. */
  readsReplies?(address: string): boolean;
  /** The number or chat that sending to `address` uses, if no two tenants may share it. */
  exclusive?(address: string): string;
  send(message: MessageRow, address: string, sending: Sending): Promise<SendResult>;
}

export type Transports = Partial<Record<Channel, Transport>>;

/** Throws if there is no translation to be had. Languages are primary tags, such as `ta`. */
export type Translator = (text: string, from: string, to: string) => Promise<string>;

/** A delivery activity has 30 s, and makes at most one short call before the one that sends. */
export const SHORT_CALL_MS = 5000;

/** These come before a single byte has left, so nothing can have been sent. */
export const NEVER_CONNECTED =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|.*CERT.*|UNABLE_TO_VERIFY.*)$/;

/** A network error's code. Its text and fields stay behind: they can hold a token, a number or the message. */
export function codeOf(error: unknown): string {
  const { code, cause, name } = error as { code?: unknown; cause?: unknown; name?: string };
  if (typeof code === 'string') return code;
  return cause ? codeOf(cause) : (name ?? 'Error');
}

/** What a call that got no answer means for its message. */
export function unanswered(error: unknown): SendResult {
  const code = codeOf(error);
  if (NEVER_CONNECTED.test(code)) return { status: 'busy', code };
  throw new Error(`No answer: ${code}`);
}

/** After a 500, 502 or 504, the provider may or may not have acted. */
export function refusedWith(http_status: number, code: string, retry_after_ms?: number): SendResult {
  if (http_status === 429 || http_status === 503) return { status: 'busy', code, retry_after_ms };
  if (http_status < 500) return { status: 'failed', code };
  throw new Error(`No clear answer: HTTP ${http_status}`);
}
