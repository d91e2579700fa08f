import { createHash } from 'node:crypto';
import { refuseField } from '../../../policy/refusal.ts';
import type { Db } from '../../db/database.ts';
import { prepareUpload } from '../../files/uploads.ts';
import { describeFiles, type FileRow, saveFile } from './files.ts';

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
