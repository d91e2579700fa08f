import type { WaitingFor } from './contracts/cases.ts';
import type { CustomerStage } from './contracts/customer-page.ts';
import type { Role } from './contracts/staff.ts';

/** What every layer may know of a kind of case. It holds no zod, because the console reads it too. */
export interface KindFacts {
  /** Its place among the kinds in a report or a filter. */
  listed: number;
  /** The name under which `workflows/index.ts` exports its workflow. */
  workflow: string;
  /** Someone stands waiting for its answer, at a till or a shelf, so it goes first. */
  at_counter?: true;
  /** A batch runs on its own task queue, so that no till or chat waits behind it. */
  is_batch?: true;
  /** What a batch's entries may be, besides `pending` and what an approval made of them. */
  entry_statuses?: readonly string[];
  /** Who may send it events, besides an admin. */
  worked_by: readonly Role[];
  /** Who hears that a case needs attention. */
  alert_role: Role;
  /** Only a case with one has a customer's page. */
  customers: 'one' | 'many' | 'none';
  /** The customer is at the other end of the API. On other cases, staff pass their words on. */
  has_chat?: true;
  /** A parcel turns up anywhere, so any associate may send it `arrived`. */
  receives_parcels?: true;
  /** An approver may ask the customer for photos. */
  takes_photos?: true;
  /** What the customer's page shows of a wait, where that differs from other kinds. */
  stageWhile?: (waiting_for: WaitingFor | null) => CustomerStage | null;
  /** Besides `cancelled`. */
  outcomes: readonly string[];
  /** Its own reasons to ask a person. */
  reasons: readonly string[];
  /** Its built-in wording, by message and language. */
  messages: Record<string, { en: string; [language: string]: string }>;
}
