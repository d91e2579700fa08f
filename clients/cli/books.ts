import { createWriteStream } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Command, InvalidArgumentError, Option } from 'commander';
import { DateTime } from 'luxon';
import { loadTenant } from '../../activities/core/tenants/policies.ts';
import { bookAsFile } from '../../activities/services/books/downloads.ts';
import { bookName } from '../../policy/contracts/books.ts';
import { date } from '../../policy/contracts/common.ts';
import { type FileFormat, fileFormat } from '../../policy/contracts/reports.ts';
import { localDate } from '../../policy/time.ts';
import { withDatabase } from './context.ts';

function asMonth(text: string): string {
  if (!date.safeParse(`${text}-01`).success) throw new InvalidArgumentError('Give a month such as 2026-03.');
  return text;
}

interface Flags {
  tenant: string;
  month: string;
  format: FileFormat;
  out?: string;
}

const exportMonth = ({ tenant: tenant_id, month, format, out = `books-${tenant_id}-${month}` }: Flags) =>
  withDatabase(async (db) => {
    const tenant = await loadTenant(db, tenant_id);
    const days = { from: `${month}-01`, to: DateTime.fromISO(month).endOf('month').toFormat('yyyy-MM-dd') };
    await mkdir(out, { recursive: true });
    for (const name of bookName.options) {
      const path = join(out, `${name}.${format}`);
      // Half a journal must not pass for a whole one.
      await pipeline(await bookAsFile(db, tenant, { name, format }, days), createWriteStream(`${path}.part`));
      await rename(`${path}.part`, path);
      console.log(path);
    }
    if (days.to >= localDate(new Date(), tenant.policy.time_zone))
      console.log(`${month} has not ended, so more may be added.`);
  });

export function booksCommand(): Command {
  const books = new Command('books');
  books
    .command('export')
    .description("write a month's journal, refunds, credit notes, store credit, write-offs and totals to a folder")
    .requiredOption('--tenant <id>', 'the tenant')
    .requiredOption('--month <month>', 'such as 2026-03', asMonth)
    .addOption(new Option('--format <format>', 'the kind of file').choices(fileFormat.options).default('csv'))
    .option('--out <folder>', 'books-<tenant>-<month> if left out')
    .action(exportMonth);
  return books;
}
