import type { Db } from '../../db/database.ts';

/** One person's picks among one bulk approval's entries. They are a draft, and decide nothing. */
export interface Picker {
  approval_id: string;
  staff_id: string;
}

declare module '../../db/rows.ts' {
  interface Holds {
    slack_picks: Picker;
  }
}

export async function readPicks(db: Db, picker: Picker): Promise<Set<number>> {
  return new Set((await db('slack_picks').where(picker).first('positions'))?.positions);
}

export async function savePicks(db: Db, picker: Picker, picks: Set<number>): Promise<void> {
  await db('slack_picks')
    .insert({ ...picker, positions: [...picks] })
    .onConflict(['approval_id', 'staff_id'])
    .merge();
}

export async function pickedEntries(db: Db, approval_id: string, picks: Set<number>) {
  return db('approval_entries')
    .where({ approval_id })
    .whereRaw('position = any(?)', [[...picks]])
    .orderBy('position')
    .select('entry_id', 'amount_minor');
}
