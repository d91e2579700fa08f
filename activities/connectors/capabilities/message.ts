import type { Contact } from '../../../policy/contracts/cases.ts';
import type { CustomerChannel, InboxStatus } from '../../../policy/contracts/messages.ts';
import type { StaffAudience } from '../../../policy/contracts/retail.ts';
import type { Wordings } from '../../../policy/messages/one-way.ts';
import type { TemplateName } from '../../../policy/messages/templates/index.ts';
import type { Row } from '../../db/rows.ts';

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

declare module '../../db/rows.ts' {
  interface Holds {
    messages: {
      direction: 'in' | 'out';
      template: TemplateName | 'reply';
      params: Record<string, string>;
      wordings: Wordings;
      original: { language: string; text: string };
      preferred_channel: Channel | 'api';
      held_for: Hold;
      status: MessageStatus;
    };
  }
}

type MessageFields = Row<'messages'> & { template: TemplateName };

export type MessageRow = MessageFields & Addressed;

export type MessageChanges = Partial<MessageFields> & { recipient?: Contact };

declare module '../../db/rows.ts' {
  interface Holds {
    message_attempts: { status: 'sending' | 'sent' | 'delivered' | 'busy' | 'unknown' | 'failed' };
  }
}

export type MessageAttemptRow = Omit<Row<'message_attempts'>, 'at'>;

/** What became of an attempt, by the provider's answer or by a later receipt. */
export interface DeliveryOutcome {
  status: Exclude<MessageAttemptRow['status'], 'sending'>;
  provider_ref?: string;
  code?: string;
  /** The provider says that the recipient has opted out. */
  opted_out?: boolean;
}

declare module '../../db/rows.ts' {
  interface Holds {
    inbox: { channel: CustomerChannel; status: InboxStatus };
  }
}

export type InboxRow = Row<'inbox'>;
