import { extractText } from 'unpdf';
import { rowsOf } from '../../activities/db/database.ts';

export const schemaOf = (db) =>
  rowsOf(
    db,
    `select table_name as table, column_name as column, udt_name as type from information_schema.columns
      where table_schema = 'public'`,
  );

/** A PDF's words are compressed, and drawn by glyph, so it is read as a viewer would. */
async function textOf(value) {
  if (!Buffer.isBuffer(value)) return value;
  const raw = value.toString('latin1');
  return raw.startsWith('%PDF') ? raw + (await extractText(new Uint8Array(value), { mergePages: true })).text : raw;
}

/** Each column of the database, of whatever type, in which `pattern` is found, with the place. */
export async function findInDatabase(db, pattern) {
  const found = {};
  for (const { table, column, type } of await schemaOf(db)) {
    const sql = `select distinct cast(:column: as ${type === 'bytea' ? type : 'text'}) as value from :table: where :column: is not null`;
    for (const { value } of await rowsOf(db, sql, { table, column })) {
      const place = placeOf(pattern, await textOf(value));
      if (place) found[`${table}.${column}`] = place;
    }
  }
  return found;
}

export function placeOf(pattern, text) {
  const at = text.search(pattern);
  return at < 0 ? undefined : text.slice(Math.max(0, at - 100), at + 60);
}
