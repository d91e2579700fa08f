import type { CaseScope } from '../../../core/cases/scope.ts';
import { asJson } from '../../../db/database.ts';
import { hashOf } from '../../../files/hashes.ts';
import type { Entry, Prompt, ToolResult } from '../../../model/conversation.ts';
import type { ConversationScope } from './state.ts';

declare module '../../../db/rows.ts' {
  interface Holds {
    transcript_entries: Pick<Entry, 'role' | 'content' | 'heard'>;
    agent_prompts: { prompt: Prompt };
    tool_results: { result: ToolResult };
  }
}

export interface EntryRow extends Entry {
  number: number;
}

const entries = ({ trx, case: { id } }: CaseScope) => trx('transcript_entries').where({ case_id: id });

export const readTranscript = (scope: ConversationScope): Promise<EntryRow[]> =>
  entries(scope).where('number', '>=', scope.memory.first_entry).orderBy('number').select<EntryRow[]>();

export const findEntry = (scope: CaseScope, number: number) =>
  entries(scope).where({ number }).first<EntryRow | undefined>();

export const lastEntry = (scope: CaseScope) => entries(scope).orderBy('number', 'desc').first<EntryRow | undefined>();

export async function appendEntry(scope: CaseScope, { role, content, heard }: Entry): Promise<number> {
  const number = ((await lastEntry(scope))?.number ?? 0) + 1;
  await scope.trx('transcript_entries').insert({
    case_id: scope.case.id,
    number,
    role,
    content: asJson(scope.trx, content),
    heard,
  });
  return number;
}

/** The prompt that this transcript began with; `current` if it is only beginning. */
export async function frozenPrompt({ trx, memory }: ConversationScope, current: Prompt): Promise<Prompt> {
  if (memory.prompt_hash === null) {
    memory.prompt_hash = hashOf(current);
    await trx('agent_prompts').insert({ hash: memory.prompt_hash, prompt: current }).onConflict('hash').ignore();
  }
  return (await trx('agent_prompts').where({ hash: memory.prompt_hash }).first<{ prompt: Prompt }>()).prompt;
}

/** By the call's index in its entry. */
export async function toolResultsOf(scope: CaseScope, entry: number): Promise<Map<number, ToolResult>> {
  const rows = await scope.trx('tool_results').where({ case_id: scope.case.id, entry });
  return new Map(rows.map(({ index, result }) => [index, result]));
}

export async function saveToolResult(scope: CaseScope, entry: number, index: number, result: ToolResult) {
  await scope.trx('tool_results').insert({ case_id: scope.case.id, entry, index, result });
}
