import { createReadStream } from 'node:fs';
import { finished } from 'node:stream/promises';
import { promisify } from 'node:util';
import { TextDecoder } from '@exodus/bytes/encoding.js';
import { CsvError, parse } from 'csv-parse';
import { Refusal } from '../../../policy/refusal.ts';
import { giveWay } from '../../db/lanes.ts';
import { type Grid, type GridRow, hasContent, type Source, TABLE_LIMITS } from './grid.ts';

const SEPARATORS = [',', ';', '\t', '|'];
/** Small, because a chunk is parsed without a pause, and once for each separator that is tried. */
const CHUNK_BYTES = 8 * 1024;
const LINE_BREAK = /\r\n|\r|\n/g;

/** The file split at each likely separator. The one that shows the wanted header is the right one. */
export async function csvGrids(source: Source, encoding: string): Promise<Grid[]> {
  const declared = await declaredSeparator(text(source, encoding));
  return (declared ? [declared] : SEPARATORS).map((separator) => ({
    separator,
    rows: () => rows(text(source, encoding), separator),
  }));
}

async function declaredSeparator(chunks: AsyncIterable<string>): Promise<string | undefined> {
  for await (const start of chunks) return /^"?sep=([^"\r\n])/i.exec(start)?.[1];
  return undefined;
}

async function* chunksOf(bytes: Buffer): AsyncGenerator<Buffer> {
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    // Tills share this thread.
    if (start > 0) await giveWay();
    yield bytes.subarray(start, start + CHUNK_BYTES);
  }
}

async function* text(source: Source, encoding: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  const chunks: AsyncIterable<Buffer> =
    typeof source === 'string' ? createReadStream(source, { highWaterMark: CHUNK_BYTES }) : chunksOf(source);
  try {
    for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    const why = `The file is not ${encoding.toUpperCase()} text. Name its encoding, or save it as "CSV UTF-8" or as an .xlsx workbook.`;
    throw new Refusal('invalid', why, [{ field: 'encoding', cause: 'must be stated' }]);
  }
}

async function* rows(chunks: AsyncIterable<string>, separator: string): AsyncGenerator<GridRow> {
  const ready: GridRow[] = [];
  let line = 1;
  // The parser's own limit does not count separators, so it would let an endless row of empty cells through.
  let charactersInRow = 0;

  function collect(fields: string[]): null {
    const row = { line, cells: fields.map(unwrap) };
    if (hasContent(row)) ready.push(row);
    for (const field of fields) {
      const breaks = field.match(LINE_BREAK)?.length ?? 0;
      // The parser gives back the opening quote when it found no proper closing one.
      if (breaks > 0 && field.startsWith('"')) throw unclosedQuote(row.line);
      line += breaks;
    }
    line += 1;
    charactersInRow = 0;
    return null;
  }

  const parser = parse({
    delimiter: separator,
    record_delimiter: ['\r\n', '\n', '\r'],
    ltrim: true,
    relax_quotes: true,
    relax_column_count: true,
    on_record: collect,
  });
  // Each write reports its own failure.
  parser.on('error', () => {});
  const write = promisify<string, void>(parser.write.bind(parser));
  try {
    for await (const chunk of chunks) {
      if (charactersInRow > TABLE_LIMITS.row_characters + CHUNK_BYTES) throw rowTooLong(line);
      charactersInRow += chunk.length;
      await write(chunk);
      yield* ready.splice(0);
    }
    await finished(parser.end().resume());
    yield* ready;
  } catch (error) {
    throw error instanceof CsvError ? unclosedQuote(line) : error;
  }
}

/** Also undoes `="00123"`, which exports write to keep leading zeros, and a space after a closing quote. */
function unwrap(field: string): string {
  if (!field.includes('"')) return field.trim();
  return (/^="([^"]*)"$/.exec(field)?.[1] ?? /^"([^"]*)" +$/.exec(field)?.[1] ?? field).trim();
}

const unclosedQuote = (line: number): Refusal =>
  new Refusal('invalid', `Line ${line} opens a quote (") that is not closed. Close or remove it.`);

const rowTooLong = (line: number): Refusal =>
  new Refusal(
    'too_large',
    `Line ${line} has more than ${TABLE_LIMITS.row_characters} characters, or opens a quote (") that is not closed.`,
  );
