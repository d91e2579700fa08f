import { Command } from 'commander';
import { invite } from '../../activities/services/access/sign-in.ts';
import type { Settings } from '../../workers/settings.ts';
import { withDatabase } from './context.ts';
import { readDemoFile } from './demo-file.ts';

export const consoleUrl = async ({ PUBLIC_URL, MAKEGOOD_DATA_DIR, HOST, PORT }: Settings): Promise<string> =>
  PUBLIC_URL ?? (await readDemoFile(MAKEGOOD_DATA_DIR))?.url ?? `http://${HOST}:${PORT}`;

export const inviteCommand = (): Command =>
  new Command('invite')
    .requiredOption('--tenant <id>', 'the tenant')
    .requiredOption('--staff <id>', 'the staff member')
    .action((options: { tenant: string; staff: string }) =>
      withDatabase(async (db, settings) => {
        const base_url = await consoleUrl(settings);
        const { url, expires_at } = await invite(db, base_url, options.tenant, options.staff, 'cli');
        console.error(`It works once, until ${expires_at}.`);
        console.log(url);
      }),
    );
