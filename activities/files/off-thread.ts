import { createRequire } from 'node:module';
import { Piscina } from 'piscina';
import { Refusal } from '../../policy/refusal.ts';
import { packagePath } from './package-root.ts';
import workbookBytes, { type Sheet } from './workbook.ts';

// These libraries are JavaScript and WebAssembly. On the main thread, a large file would stall every till.

const TIME_LIMIT_MS = 60_000;
/** The decoders print their complaints about a damaged file, which would land among the JSON log lines. */
const SILENCE = 'data:text/javascript,console.log=console.warn=()=>{}';
const require = createRequire(import.meta.url);
let pool: Piscina | undefined;

// An idle thread ends, since WebAssembly never gives memory back.
const threads = () =>
  (pool ??= new Piscina({ minThreads: 0, maxThreads: 2, idleTimeout: 5000, execArgv: ['--import', SILENCE] }));

async function run<Result>(library: string, name: string, input: unknown): Promise<Result> {
  const signal = AbortSignal.timeout(TIME_LIMIT_MS);
  try {
    return (await threads().run(input, { filename: require.resolve(library), name, signal })) as Result;
  } catch (error) {
    if (signal.aborted)
      throw new Refusal('invalid', 'The file took too long to read. Try again, or send a smaller one');
    throw error;
  }
}

export const heicToJpeg = async (bytes: Buffer, turn: number): Promise<Buffer> =>
  Buffer.from(await run<Uint8Array>(packagePath('dist/activities/files/heic.js'), 'default', { bytes, turn }));

/** Rejects unless every page can be opened. */
export async function openPdf(bytes: Buffer): Promise<void> {
  await run('unpdf', 'extractText', bytes);
}

/** Fewer take less time to write than a thread takes to start. */
const MANY_ROWS = 500;

export async function writeWorkbook(sheets: Sheet[]): Promise<Buffer> {
  if (sheets.flatMap(({ data }) => data).length < MANY_ROWS) return workbookBytes(sheets);
  const filename = packagePath('dist/activities/files/workbook.js');
  return Buffer.from((await threads().run(sheets, { filename })) as Uint8Array);
}
