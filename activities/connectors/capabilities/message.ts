import type { Contact } from '../../../policy/contracts/cases.ts';
import type { CustomerChannel, InboxStatus, PhoneChannel } from '../../../policy/contracts/messages.ts';
import type { StaffAudience } from '../../../policy/contracts/retail.ts';
import type { Wordings } from '../../../policy/messages/one-way.ts';
import type { TemplateName } from '../../../policy/messages/templates/index.ts';

export interface StaffRecipient {
  role: StaffAudience;
  location_id: string | null;
  /** People to reach besides the role's channel, such as a deputy. */
  staff_ids: string[];
}

export type Addressed =
  | { audience: 'customer' | 'supplier'; recipient: Contact }
  | { audience: 'staff'; recipient: StaffRecipient };

/** `unknown`: the last channel timed out. `dropped`: no longer worth saying by the time it could be sent. */
export type MessageStatus = 'queued' | 'sent' | 'delivered' | 'unknown' | 'failed' | 'dropped' | 'received';

export type Channel = CustomerChannel | 'slack' | 'telegram';

/**
 * Why a queued message waits. `chat`: the chat may yet show it. `outage`: every channel has been tried several times,
 * and staff have been asked.
 */
export type Hold = 'chat' | 'quiet_hours' | 'rate' | 'earlier_message' | 'provider' | 'outage';

interface MessageFields {
  id: string;
  position: number;
  tenant_id: string;
  case_id: string | null;
  direction: 'in' | 'out';
  /** A hash of the recipient, for the per-recipient rate. */
  recipient_key: string;
  template: TemplateName;
  /** Each placeholder as it appears in the text. */
  params: Record<string, string>;
  language: string;
  subject: string;
  text: string;
  /** Set if the message asks for something. `text` becomes the one that suits the channel. */
  wordings: Wordings | null;
  /** Set while a translation is still to be tried. */
  translate_to: string | null;
  /** What `text` was translated from. */
  original: { language: string; text: string } | null;
  /** The labels of the options that the text numbers from 1, for a channel that has buttons. */
  choices: string[];
  file_ids: string[];
  urgent: boolean;
  /** Tried before the policy's channels. `api` means that the customer reads the message on the case itself. */
  preferred_channel: Channel | 'api' | null;
  /** The recipient was named with the message, and is not the case's contact. */
  own_recipient: boolean;
  held_for: Hold | null;
  /** The customer must hear the latest message on each topic before the case closes. Null for a mere courtesy. */
  topic: string | null;
  /** The approval that it is about. A request or a reminder is worth sending only while that is pending. */
  approval_id: string | null;
  status: MessageStatus;
  channel: string | null;
  transport: string | null;
  created_at: Date;
  due_at: Date;
  expires_at: Date;
  /** True once it has been tried, or has been put off on purpose. */
  attempted: boolean;
  sent_at: Date | null;
  told_in_person_at: Date | null;
  /** The chat message that this one carries to the customer's contact. */
  copy_of: string | null;
  /** Of a copy: it holds nothing to keep, so it is not sent once the chat has shown it. */
  unless_shown: boolean;
  shown_at: Date | null;
}

export type MessageRow = MessageFields & Addressed;

export type MessageChanges = Partial<MessageFields> & { recipient?: Contact };

export interface MessageAttemptRow {
  message_id: string;
  number: number;
  channel: string;
  /** A hash, by which a corrected address is told from one that has failed. */
  address_key: string;
  transport: string;
  /** `sending` is stored before the call; `busy` means that the provider asked us to come back later. */
  status: 'sending' | 'sent' | 'delivered' | 'busy' | 'unknown' | 'failed';
  provider_ref: string | null;
  code: string | null;
  /** Staff have asked for another try at this address. */
  forgiven: boolean;
}

/** What became of an attempt, by the provider's answer or by a later receipt. */
export interface DeliveryOutcome {
  status: Exclude<MessageAttemptRow['status'], 'sending'>;
  provider_ref?: string;
  code?: string;
  /** The provider says that the recipient has opted out. */
  opted_out?: boolean;
}

export interface InboxRow {
  id: string;
  position: number;
  tenant_id: string;
  channel: PhoneChannel;
  phone: string;
  /** The same hash as the `recipient_key` of messages to this number. */
  sender_key: string;
  text: string;
  /** Set if the script shows an Indian language. */
  language: string | null;
  english: string | null;
  media_urls: string[];
  file_ids: string[];
  media_problems: string[];
  /** The provider's id of the message that this one quotes. */
  replies_to: string | null;
  /** The id of the button that was tapped. */
  button: string | null;
  status: InboxStatus;
  case_id: string | null;
  /** While `asked_which`: the cases that the customer was asked to choose from, in order. */
  offered_case_ids: string[];
  handled_by: string | null;
  received_at: Date;
  /** When the relay takes it up, if it is then still `new` or `asked_which`. */
  due_at: Date;
  tries: number;
}
