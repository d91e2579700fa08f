import type { ImportKind, ImportOptions } from '../../../policy/contracts/imports.ts';
import { type Db, upsert } from '../../db/database.ts';
import { hashOf } from '../../files/hashes.ts';
import { headingKey } from '../../files/table/header.ts';

// How a tenant had a file read, for the next one with the same headings.

declare module '../../db/rows.ts' {
  interface Holds {
    import_mappings: { options: ImportOptions & { kind: ImportKind } };
  }
}

const keyOf = (headings: string[]): string => hashOf(headings.map(headingKey).filter(Boolean).toSorted());

/** Defaults, the encoding and the like may be wrong for the next file, which would not show it. */
export async function rememberMapping(
  db: Db,
  tenant_id: string,
  headings: string[],
  given: ImportOptions & { kind: ImportKind },
) {
  const {
    defaults: _defaults,
    encoding: _encoding,
    overwrite: _overwrite,
    sheet: _sheet,
    afresh: _afresh,
    ...options
  } = given;
  await upsert(db, 'import_mappings', { tenant_id, headings_hash: keyOf(headings) }, { options });
}

export async function rememberedMapping(db: Db, tenant_id: string, candidates: string[][]) {
  const keys = candidates.map(keyOf);
  const found = await db('import_mappings').where({ tenant_id }).whereIn('headings_hash', keys).first();
  return found?.options;
}
