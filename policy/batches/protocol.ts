// What batch workflows and their activities say to each other. Entries stay in Postgres: history holds only ranges.

import type { KindsEntryStatus } from '../case-kinds.ts';

/** In one approval. */
export const MOST_ENTRIES = 50_000;

export type EntryStatus = 'pending' | 'approved' | 'rejected' | 'expired' | KindsEntryStatus;

/** Which of a case's entries. */
export interface Selection {
  statuses?: EntryStatus[];
  approval_id?: string;
  /** Those with one of these values in the field of this name. */
  field?: { name: string; values: string[] };
}

/** One walk over the selected entries. It happens once per case and name. */
export interface Pass extends Selection {
  name: string;
  page_size: number;
}

/** The first and last position of a page, and how many selected entries lie between them. */
export type PageRange = [first: number, last: number, size: number];

export interface PageRef {
  case_id: string;
  pass: Pass;
  range: PageRange;
}

/** Shown on the case as `state.progress`, counted in entries. */
export interface BatchProgress {
  pass: string;
  done: number;
  total: number;
}

/** What a Schedule gives its workflow. */
export interface ScheduledRun {
  kind: string;
  tenant_id: string;
  location_id: string;
  /** HH:mm on the location's clock. */
  at: string;
  time_zone: string;
}

/** The work that falls due when a batch has nothing left to wait for but a connected system. */
export const CARRY_OVER_EARLY = 'carry over early';
