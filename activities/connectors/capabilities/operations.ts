// How Makegood changes something in a retailer's system, whichever capability the change belongs to.

export interface Keyed {
  /** The same on every call for this operation, and never used for another. ASCII, at most 200 characters. */
  key: string;
  tenant_id: string;
  case_id: string;
  /** When the operation was recorded. No call for it is older. */
  recorded_at: string;
}

export type OperationResult =
  /** `ref` is the system's own name for what it did, for people to look it up by. */
  | { status: 'applied'; ref?: string | null }
  /** The system has said for certain that it changed nothing. Staff read `message`; only `code` is logged. */
  | { status: 'refused'; code: string; message?: string | null };

/**
 * Either method throws when it does not know, as after a timeout, a 429 or a 5xx. The operation is then unknown, never
 * refused, and is looked up before it is sent again. Each must return or throw within 20 seconds.
 */
export interface Handler<Details> {
  /** A repeat under the same key must change nothing more. */
  send(operation: Keyed & Details): Promise<OperationResult>;
  /** What became of an earlier `send`, or null if it is safe to send again. It changes nothing. */
  find(operation: Keyed & Details): Promise<OperationResult | null>;
}

/**
 * A system leaves out what it cannot do. Such an operation is not recorded, and stays what it is with no connected
 * system: a change to our own tables and a message to staff. A case's operations arrive one at a time, in order.
 */
export type Handlers<Operations> = { [Kind in keyof Operations]?: Handler<Operations[Kind]> };

export type Refused = Extract<OperationResult, { status: 'refused' }>;

export const refused = (code: string, message: string): Refused => ({ status: 'refused', code, message });

export const APPLIED: OperationResult = { status: 'applied' };
