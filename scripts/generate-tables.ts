// Writes activities/db/tables.ts from the migrations. With --check, it fails if that file is stale.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { PGlite } from '@electric-sql/pglite';

const FOLDER = new URL('../activities/db/', import.meta.url);

/** As `openDatabase` reads them. */
const TYPES = {
  bool: 'boolean',
  bytea: 'Buffer',
  date: 'Date',
  float8: 'number',
  int2: 'number',
  int4: 'number',
  int8: 'number',
  json: 'object',
  jsonb: 'object',
  numeric: 'number',
  text: 'string',
  timestamptz: 'Date',
  uuid: 'string',
  _int4: 'number[]',
  _text: 'string[]',
};

const db = new PGlite();
for (const file of readdirSync(new URL('migrations/', FOLDER)).toSorted())
  await db.exec((await import(new URL(`migrations/${file}`, FOLDER).href)).sql);
const { rows } = await db.query<Record<string, string>>(
  `select table_name, column_name, udt_name, is_nullable, col_description(table_name::regclass, ordinal_position) as comment
     from information_schema.columns
    where table_schema = 'public' order by table_name collate "C", ordinal_position`,
);
await db.close();

const tables = {};
for (const { table_name, column_name, udt_name, is_nullable, comment } of rows) {
  if (!(udt_name in TYPES)) throw new Error(`${table_name}.${column_name} is a ${udt_name}: add that to TYPES`);
  (tables[table_name] ??= []).push(
    comment ? `    /** ${comment} */\n` : '',
    `    ${column_name}: ${TYPES[udt_name]}${is_nullable === 'YES' ? ' | null' : ''};\n`,
  );
}
const members = Object.entries<string[]>(tables).map(([name, columns]) => `  ${name}: {\n${columns.join('')}  };\n`);
const source = `// Generated from the migrations by \`npm run tables\`. Do not edit.\n\nexport interface Columns {\n${members.join('')}}\n`;

const target = new URL('tables.ts', FOLDER);
if (!process.argv.includes('--check')) writeFileSync(target, source);
else if (readFileSync(target, 'utf8') !== source) {
  console.error('activities/db/tables.ts is stale. Run `npm run tables`.');
  process.exitCode = 1;
}
