import type { Briefing } from '../../../../model/conversation.ts';

export interface Call {
  name: string;
  input: object;
}

export type Outcome<Output = unknown> = { output: Output } | { error: string; message: string };

/** A turn as straight-line code: it yields the calls of one step, gets their outcomes, and returns the reply. */
export type Script<Result = string> = Generator<Call[], Result, Outcome[]>;

export interface Situation extends Briefing {
  text: string;
  /** The customer's messages about the present request, newest first. */
  request: string[];
  /** All of their messages, newest first. */
  history: string[];
  /** The agent's own earlier replies, newest first. */
  replies: string[];
}

/** A tool has said no where the script had no other way to go. */
export class Refused extends Error {
  readonly code: string;

  constructor({ error, message }: { error: string; message: string }) {
    super(message);
    this.code = error;
  }
}

export function outputOf<Output>(outcome: Outcome | undefined): Output {
  if (!outcome || 'error' in outcome) throw new Refused(outcome ?? { error: 'tool_failed', message: 'No result.' });
  return outcome.output as Output;
}

export function* call<Output>(name: string, input: object = {}): Script<Output> {
  return outputOf((yield [{ name, input }])[0]);
}

export const cannotHelp = (message: string): Refused => new Refused({ error: 'cannot_help', message });
