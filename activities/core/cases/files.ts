import type { PhotoMeasures } from '../../../policy/returns/photo-quality.ts';
import type { Db } from '../../db/database.ts';

export interface FileRow {
  tenant_id: string;
  id: string;
  /** Set on documents that a case produced. */
  case_id?: string | null;
  name: string;
  kind: 'image' | 'pdf' | 'table';
  content_type: string;
  measures?: PhotoMeasures | null;
  bytes: Buffer;
}

export async function saveFile(db: Db, file: FileRow): Promise<void> {
  await db<FileRow>('files').insert(file).onConflict(['tenant_id', 'id']).ignore();
}

/** In the order asked for. An id that the tenant does not have is left out. */
export async function readFiles(db: Db, tenant_id: string, ids: string[]): Promise<FileRow[]> {
  return inOrder(ids, await db<FileRow>('files').where({ tenant_id }).whereIn('id', ids));
}

/** As `readFiles`, without the bytes. */
export async function describeFiles(db: Db, tenant_id: string, ids: string[]) {
  return inOrder(
    ids,
    await db<FileRow>('files').where({ tenant_id }).whereIn('id', ids).select('id', 'kind', 'measures'),
  );
}

const inOrder = <Row extends { id: string }>(ids: string[], rows: Row[]): Row[] =>
  ids.flatMap((id) => rows.find((row) => row.id === id) ?? []);
