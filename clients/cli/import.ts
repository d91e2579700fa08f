import { Command, InvalidArgumentError, Option } from 'commander';
import { z } from 'zod';
import { loadTenant } from '../../activities/core/tenants/policies.ts';
import { quoted } from '../../activities/files/table/index.ts';
import type { ImportContext } from '../../activities/services/import/importer.ts';
import { importFile, type ImportListener } from '../../activities/services/import/index.ts';
import { importKind, type ImportOptions, type ImportReport } from '../../policy/contracts/imports.ts';
import { parseOrRefuse } from '../../policy/contracts/parse.ts';
import type { RowFilter } from '../../policy/contracts/tables.ts';
import { Refusal } from '../../policy/refusal.ts';
import { countOf } from '../../policy/words.ts';
import { withDatabase } from './context.ts';
import { progressBar } from './progress.ts';

const EXIT_SOME_ROWS_UNUSED = 2;

type Pairs = Record<string, string>;

interface Flags {
  tenant: string;
  map?: Pairs;
  default?: Pairs;
  value?: ImportOptions['value_map'];
  skip?: RowFilter;
  carryDown?: string[];
  ignore?: string[];
  addMissing?: boolean;
  preset: boolean;
  afresh?: boolean;
  encoding?: string;
  overwrite?: boolean;
  deriveSkus?: boolean;
  minorUnits?: boolean;
  dateOrder?: ImportOptions['date_order'];
  decimalMark?: 'point' | 'comma';
  sheet?: string;
  dryRun?: boolean;
}

export function importCommand(): Command {
  return new Command('import')
    .usage('[kind] <file> --tenant <id> [options]')
    .argument('<kind-or-file>', `what the file holds, unless its headings show it: ${importKind.options.join(', ')}`)
    .argument('[file]', 'a CSV or XLSX file')
    .requiredOption('--tenant <id>', 'the tenant that the data belongs to')
    .option('--map <column=heading>', "read a column from the file's heading (repeatable)", addPair)
    .option(
      '--default <column=value>',
      'a value for a column that the file lacks or leaves empty (repeatable)',
      addPair,
    )
    .option('--value <column:text=value>', "what one of a column's values means (repeatable)", addMeaning)
    .option('--skip <heading=text>', 'leave out the rows that have this (repeatable)', addSkip)
    .option(
      '--carry-down <heading>',
      "fill empty cells from a record's first row, which has the first of these (repeatable)",
      addHeading,
    )
    .option('--ignore <heading>', 'leave a heading unread that may speak of money (repeatable)', addHeading)
    .option('--overwrite', 'apply defaults to records that are already stored, too, and let refunds fall')
    .option('--derive-skus', 'where a row has no SKU, find or make one by its name')
    .option('--add-missing', 'add the locations and suppliers that the file names')
    .option('--no-preset', "do not take the file for another system's export")
    .option('--afresh', 'do not read it as the console read the last file with these headings')
    .option('--encoding <name>', 'such as windows-1252; UTF-8 if left out')
    .option('--minor-units', 'amounts are in cents, paise or the like')
    .addOption(new Option('--date-order <order>', 'how to read 01/02/2024').choices(['day-first', 'month-first']))
    .addOption(new Option('--decimal-mark <mark>', 'how to read 1.234').choices(['point', 'comma']))
    .option('--sheet <name>', "the workbook's sheet to read")
    .option('--dry-run', 'report what would change, and store nothing')
    .action(runImport);
}

const addHeading = (heading: string, headings: string[] = []): string[] => [...headings, heading];

function addPair(text: string, pairs: Pairs = {}): Pairs {
  const [, column, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (column === undefined || value === undefined) throw new InvalidArgumentError('Write it as column=value.');
  return { ...pairs, [column.trim()]: value.trim() };
}

function addMeaning(text: string, meanings: Record<string, Pairs> = {}): Record<string, Pairs> {
  const [, column, said, value] = /^([^:]+):([^=]*)=(.*)$/s.exec(text)?.map((part) => part.trim()) ?? [];
  if (!column || said === undefined || value === undefined)
    throw new InvalidArgumentError('Write it as column:text=value.');
  return { ...meanings, [column]: { ...meanings[column], [said]: value } };
}

function addSkip(text: string, filter: RowFilter = {}): RowFilter {
  const [[heading, value] = ['', '']] = Object.entries(addPair(text));
  return { ...filter, [heading]: [...(filter[heading] ?? []), value] };
}

async function runImport(first: string, second: string | undefined, flags: Flags): Promise<void> {
  const kind = second === undefined ? undefined : parseOrRefuse(z.object({ kind: importKind }), { kind: first }).kind;
  const file = second ?? first;
  const options: ImportContext['options'] = {
    value_map: flags.value,
    skip_rows: flags.skip,
    carry_down: flags.carryDown && { headings: flags.carryDown },
    add_missing: flags.addMissing,
    no_preset: flags.preset ? undefined : true,
    afresh: flags.afresh,
    encoding: flags.encoding,
    column_map: flags.map,
    defaults: flags.default,
    ignored_headings: flags.ignore,
    overwrite: flags.overwrite,
    derive_skus: flags.deriveSkus,
    minor_units: flags.minorUnits,
    date_order: flags.dateOrder,
    decimal_mark: flags.decimalMark && ({ point: '.', comma: ',' } as const)[flags.decimalMark],
    sheet: flags.sheet,
    dry_run: flags.dryRun,
  };
  const report = await withDatabase(async (db) => {
    const tenant = await loadTenant(db, flags.tenant);
    const display = progressDisplay();
    try {
      return await importFile({ db, tenant, options }, kind, file, display);
    } catch (error) {
      throw error instanceof Refusal ? withFlagsToTry(error) : error;
    } finally {
      display.stop();
    }
  });
  console.log(describe(report, options).join('\n'));
  if (report.unusable_rows > 0) process.exitCode = EXIT_SOME_ROWS_UNUSED;
}

function progressDisplay(): ImportListener & { stop(): void } {
  const { print, update, stop } = progressBar('checking', 'rows');
  return {
    unusable: ({ line, text }) => print(`Line ${line}: ${text}`),
    notice: ({ line, text }) => print(`Line ${line} (stored): ${text}`),
    progress: update,
    stop,
  };
}

function withFlagsToTry(refusal: Refusal): Refusal {
  const hints = refusal.problems.flatMap(({ field }) => {
    const [option, column] = field.split('.');
    if (option === 'encoding') return 'Add --encoding, such as --encoding windows-1252.';
    if (option === 'kind') return `Put one of ${importKind.options.join(', ')} before the file.`;
    if (option === 'date_order') return 'Add --date-order day-first or --date-order month-first.';
    if (option === 'decimal_mark') return 'Add --decimal-mark point or --decimal-mark comma.';
    if (option === 'ignored_headings')
      return 'For each, add --map COLUMN=HEADING, or --ignore HEADING to leave it out.';
    if (column === 'unit_price') return 'Add --map unit_price=HEADING, or --map line_total=HEADING.';
    if (option !== 'column_map' || !column) return [];
    const other = column === 'sku' ? '--derive-skus' : `--default ${column}=VALUE`;
    return `Add --map ${column}=HEADING, or ${other}.`;
  });
  return new Refusal(refusal.kind, [refusal.message, ...new Set(hints), 'Nothing was stored.'].join('\n'));
}

function describe(report: ImportReport, { dry_run }: ImportContext['options']): string[] {
  const columns = Object.entries(report.headings).map(([column, heading = '']) => `${column}=${quoted(heading)}`);
  const lines = [`Read as ${report.taken_for ?? report.kind}.`, `Columns read: ${columns.join(', ')}`];
  if (report.unread_headings.length > 0) lines.push(`Not read: ${report.unread_headings.map(quoted).join(', ')}`);
  lines.push(...report.notes, `${countOf(report.rows, 'row')}:`);

  const saved = Object.entries(report.saved);
  for (const [kind, { created, updated, unchanged }] of saved) {
    lines.push(`  ${kind}: ${created} created, ${updated} updated, ${unchanged} unchanged`);
  }
  if (report.repeated_rows > 0)
    lines.push(`  ${countOf(report.repeated_rows, 'row')} repeated an earlier row, and counted once`);
  if (report.unusable_rows > 0) lines.push(`  ${countOf(report.unusable_rows, 'row')} not used, listed above`);

  if (dry_run) lines.push('This was a dry run: nothing was stored.');
  else if (saved.every(([, { created, updated }]) => created + updated === 0)) lines.push('Nothing changed.');
  return lines;
}
