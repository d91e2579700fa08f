import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { loadTenant } from '../../activities/core/tenants/policies.ts';
import { quoted } from '../../activities/files/table/index.ts';
import {
  IMPORT_KINDS,
  importFile,
  type ImportKind,
  type ImportListener,
  type ImportOptions,
  type ImportReport,
} from '../../activities/services/import/index.ts';
import { Refusal } from '../../policy/refusal.ts';
import { withDatabase } from './context.ts';
import { progressBar } from './progress.ts';

const EXIT_SOME_ROWS_UNUSED = 2;

type Pairs = Record<string, string>;

interface Flags {
  tenant: string;
  map?: Pairs;
  default?: Pairs;
  ignore?: string[];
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
    .addArgument(new Argument('<kind>', 'what the file holds').choices(IMPORT_KINDS))
    .argument('<file>', 'a CSV or XLSX file')
    .requiredOption('--tenant <id>', 'the tenant that the data belongs to')
    .option('--map <column=heading>', "read a column from the file's heading (repeatable)", addPair)
    .option(
      '--default <column=value>',
      'a value for a column that the file lacks or leaves empty (repeatable)',
      addPair,
    )
    .option('--ignore <heading>', 'leave a heading unread that may speak of money (repeatable)', addHeading)
    .option('--overwrite', 'apply defaults to records that are already stored, too, and let refunds fall')
    .option('--derive-skus', 'make SKUs from name, pack size and size, for products or stock without any')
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

async function runImport(kind: ImportKind, file: string, flags: Flags): Promise<void> {
  const options: ImportOptions = {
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
      throw error instanceof Refusal ? withFlagsToTry(error, kind) : error;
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

function withFlagsToTry(refusal: Refusal, kind: ImportKind): Refusal {
  const hints = refusal.problems.flatMap(({ field }) => {
    const [option, column] = field.split('.');
    if (option === 'date_order') return 'Add --date-order day-first or --date-order month-first.';
    if (option === 'decimal_mark') return 'Add --decimal-mark point or --decimal-mark comma.';
    if (option === 'ignored_headings')
      return 'For each, add --map COLUMN=HEADING, or --ignore HEADING to leave it out.';
    if (column === 'unit_price') return 'Add --map unit_price=HEADING, or --map line_total=HEADING.';
    if (option !== 'column_map' || !column) return [];
    const other = column === 'sku' && kind !== 'orders' ? '--derive-skus' : `--default ${column}=VALUE`;
    return `Add --map ${column}=HEADING, or ${other}.`;
  });
  return new Refusal(refusal.kind, [refusal.message, ...hints, 'Nothing was stored.'].join('\n'));
}

const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

function describe(report: ImportReport, { dry_run }: ImportOptions): string[] {
  const columns = Object.entries(report.headings).map(([column, heading = '']) => `${column}=${quoted(heading)}`);
  const lines = [`Columns read: ${columns.join(', ')}`];
  if (report.unread_headings.length > 0) lines.push(`Not read: ${report.unread_headings.map(quoted).join(', ')}`);
  lines.push(...report.notes, `${count(report.rows, 'row')}:`);

  const saved = Object.entries(report.saved);
  for (const [kind, { created, updated, unchanged }] of saved) {
    lines.push(`  ${kind}: ${created} created, ${updated} updated, ${unchanged} unchanged`);
  }
  if (report.repeated_rows > 0)
    lines.push(`  ${count(report.repeated_rows, 'row')} repeated an earlier row, and counted once`);
  if (report.unusable_rows > 0) lines.push(`  ${count(report.unusable_rows, 'row')} not used, listed above`);

  if (dry_run) lines.push('This was a dry run: nothing was stored.');
  else if (saved.every(([, { created, updated }]) => created + updated === 0)) lines.push('Nothing changed.');
  return lines;
}
