import type { z } from 'zod';
import type { ProposedAction } from '../../../../policy/conversations/language/index.ts';
import type { Tenant } from '../../../../policy/tenant.ts';
import type { Operation } from '../../../connectors/shop.ts';
import type { KeptDecision } from '../../../core/cases/decisions.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import type { HandoffCause, Shown, ConversationScope } from '../record/state.ts';
import type { Plan, WriteRow } from '../record/writes.ts';

/** An expected "no". The model reads the message, and the audit trail keeps the code. */
export class ToolError extends Error {
  readonly code: string;
  readonly hand_off: HandoffCause | undefined;

  constructor(code: string, message: string, hand_off?: HandoffCause) {
    super(message);
    this.code = code;
    this.hand_off = hand_off;
  }
}

/** A refused call is rolled back whole, so its decision leaves with the error, to be kept afterwards. */
export class OutsidePolicy extends ToolError {
  readonly decision: KeptDecision;

  constructor(lines: string[], decision: KeptDecision) {
    super('outside_policy', lines.join(' '), { reason: 'outside_policy', lines });
    this.decision = decision;
  }
}

/** What a read may use. It holds no lock, so reads run side by side. */
export interface Reading extends Pick<Dependencies, 'db' | 'stock' | 'connectors'> {
  tenant: Tenant;
  time_zone: string;
  /** From the case, never from the model. */
  customer_id: string | null;
  /** Whatever is added here, a reply may repeat. */
  shown: Shown;
  /** The orders that it looked at. If that is one, the case is about it. */
  order_ids: string[];
  /** What the reply will cite. */
  citations: string[];
}

interface Described<Input> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
}

export interface ReadTool<Input = unknown> extends Described<Input> {
  class: 'read';
  /** Set if the agent cannot safely go on without it. */
  on_failure?: HandoffCause;
  read(reading: Reading, input: Input): Promise<object>;
}

/** Only the gate calls these. A `write` is confirmed by calling it again, and a `prepare` by its `irreversible` tool. */
export interface WriteTool<Input = unknown, Details = object> extends Described<Input> {
  class: 'write' | 'prepare';
  /** What a customer may call it in their yes. */
  actions: ProposedAction[];
  /** Changes nothing. */
  plan(scope: ConversationScope, input: Input): Promise<Plan & Details>;
  /** Throws if it is too late, or says what a connected system must agree to before `execute` runs. */
  askShop?(scope: ConversationScope, write: WriteRow<Details>): Promise<Operation>;
  /** What the plan's own fields do not cover. A refund that it returns is authorised and paid like any other. */
  execute?(scope: ConversationScope, write: WriteRow<Details>): Promise<RemedyRow | null>;
  /** Calls another system, outside any transaction, and returns how to record its answer. */
  callOut?(
    dependencies: Dependencies,
    tenant: Tenant,
    write: WriteRow<Details>,
  ): Promise<(scope: ConversationScope) => Promise<void>>;
}

export interface ConfirmTool extends Described<{ order_id?: string | null | undefined }> {
  class: 'irreversible';
  confirms: string;
}

/** Steers the conversation itself, and touches no order or profile. */
export interface ControlTool<Input = unknown> extends Described<Input> {
  class: 'control';
  run(scope: ConversationScope, input: Input): Promise<object>;
}

export type Tool = ReadTool | WriteTool | ConfirmTool | ControlTool;

// These only infer a tool's input from its schema.
export const readTool = <Input>(tool: Omit<ReadTool<Input>, 'class'>): ReadTool => ({ ...tool, class: 'read' });
export const writeTool = <Input, Details extends object>(tool: WriteTool<Input, Details>): WriteTool => tool;
export const controlTool = <Input>(tool: Omit<ControlTool<Input>, 'class'>): ControlTool => ({
  ...tool,
  class: 'control',
});
