import { createHash } from 'node:crypto';
import { refuseField } from '../../../policy/refusal.ts';
import type { InboxRow } from '../../connectors/capabilities/message.ts';
import type { Db } from '../../db/database.ts';
import type { FileRow } from '../../files/stored.ts';
import { prepareUpload } from '../../files/uploads.ts';

export async function saveFile(db: Db, file: FileRow): Promise<void> {
  await db('files').insert(file).onConflict(['tenant_id', 'id']).ignore();
}

/** In the order asked for. An id that the tenant does not have is left out. */
export async function readFiles(db: Db, tenant_id: string, ids: string[]): Promise<FileRow[]> {
  return inOrder(ids, await db('files').where({ tenant_id }).whereIn('id', ids));
}

/** As `readFiles`, without the bytes. */
export async function describeFiles(db: Db, tenant_id: string, ids: string[]) {
  return inOrder(ids, await db('files').where({ tenant_id }).whereIn('id', ids).select('id', 'kind', 'measures'));
}

const inOrder = <Row extends { id: string }>(ids: string[], rows: Row[]): Row[] =>
  ids.flatMap((id) => rows.find((row) => row.id === id) ?? []);

/** The id follows from the bytes, so an upload that is sent again is stored once. */
export async function uploadFile(
  db: Db,
  tenant_id: string,
  name: string,
  bytes: Buffer,
  declared_type: string,
): Promise<string> {
  const id = `file-${createHash('sha256').update(tenant_id).update(bytes).digest('hex').slice(0, 32)}`;
  await saveFile(db, { tenant_id, id, name, ...(await prepareUpload(bytes, declared_type)) });
  return id;
}

export async function requireFiles(
  db: Db,
  tenant_id: string,
  field: string,
  ids: string[],
  kinds: FileRow['kind'][],
): Promise<void> {
  const files = ids.length === 0 ? [] : await describeFiles(db, tenant_id, ids);
  for (const [index, id] of ids.entries()) {
    const file = files.find((candidate) => candidate.id === id);
    if (!file) throw refuseField(`${field}.${index}`, 'no such file has been uploaded');
    if (!kinds.includes(file.kind))
      throw refuseField(`${field}.${index}`, `must be of the kind ${kinds.join(' or ')}, not ${file.kind}`);
  }
}

export async function photosIn(
  db: Db,
  { tenant_id, file_ids }: Pick<InboxRow, 'tenant_id' | 'file_ids'>,
): Promise<string[]> {
  const files = file_ids.length === 0 ? [] : await describeFiles(db, tenant_id, file_ids);
  return files.filter(({ kind }) => kind === 'image').map(({ id }) => id);
}
