import { Command, Option } from 'commander';

// The product takes a second to load, so a command loads its own part and `--help` loads none.

const program = new Command('makegood').description('Resolves what goes wrong after checkout');
program
  .command('start')
  .description('run everything in one process, with the demo tenants')
  .action(async () => (await import('./start.ts')).start());
program
  .command('doctor')
  .description('check Postgres, Temporal and every connector, and say how to fix what is wrong')
  .option('--tenant <id>', 'check only this tenant')
  .option('--live', 'also run each model task once on a sample, with your key and at its cost')
  .action(async (options: { tenant?: string; live?: boolean }) => (await import('./doctor.ts')).doctor(options));
program
  .command('reconcile')
  .description('compare the ledger with each payment provider, and list the open differences')
  .option('--tenant <id>', 'reconcile only this tenant')
  .action(async (options: { tenant?: string }) => (await import('./reconcile.ts')).reconcile(options));
program
  .command('mcp-example')
  .description("run a small retailer's MCP server, in memory, for Makegood to call")
  .option('--port <number>', 'where it listens on this machine', '8090')
  .action(async (options: { port: string }) => (await import('./mcp-example/index.ts')).runMcpExample(options));
program
  .command('migrate')
  .description("bring the database's schema up to date")
  .action(async () => (await import('./migrate.ts')).migrateDatabase());
program
  .command('api')
  .description('serve the API, the console and Slack; run as many as you like')
  .action(async () => (await import('./running/api.ts')).api());
const QUEUES = ['live', 'batch'] as const;
program
  .command('worker')
  .description('run workflows and activities; run as many as you like')
  .addOption(new Option('--queue <name>', 'serve only this task queue').choices(QUEUES))
  .action(async ({ queue }: { queue?: (typeof QUEUES)[number] }) =>
    (await import('./running/worker.ts')).worker(queue ? [queue] : [...QUEUES]),
  );
program
  .command('recover')
  .description('after a restore, with everything stopped: end all workflows, and restart open cases from Postgres')
  .action(async () => (await import('./recover.ts')).recoverCases());

/** These bring their own options and subcommands. */
const WITH_OWN_OPTIONS: Record<string, [description: string, load: () => Promise<Command>]> = {
  init: [
    'create a real tenant, its policy files and its first admin',
    async () => (await import('./init.ts')).initCommand(),
  ],
  demo: [
    'play cases through the HTTP API of a running Makegood',
    async () => (await import('./demo/index.ts')).demoCommand(),
  ],
  chat: [
    'talk to the support agent of a running Makegood, as a customer',
    async () => (await import('./chat.ts')).chatCommand(),
  ],
  import: [
    'import a CSV or XLSX file; running it again changes nothing',
    async () => (await import('./import.ts')).importCommand(),
  ],
  shopify: ["work with a tenant's Shopify store", async () => (await import('./shopify.ts')).shopifyCommand()],
  policy: [
    "check, backtest, apply and show a tenant's policy",
    async () => (await import('./policy.ts')).policyCommand(),
  ],
  rules: ["try a tenant's rule tools", async () => (await import('./rules.ts')).rulesCommand()],
  customers: [
    "find, export and erase a person's data",
    async () => (await import('./customers.ts')).customersCommand(),
  ],
  keys: ['create, list and revoke API keys', async () => (await import('./keys.ts')).keysCommand()],
  invite: [
    'print a link with which a staff member sets their password',
    async () => (await import('./invite.ts')).inviteCommand(),
  ],
  books: ["export a month's books", async () => (await import('./books.ts')).booksCommand()],
  audit: ['export and verify the audit trail', async () => (await import('./audit.ts')).auditCommand()],
};

/** `is_wanted` says whose own options to load. */
export async function loadProgram(is_wanted: (name: string) => boolean): Promise<Command> {
  for (const [name, [description, load]] of Object.entries(WITH_OWN_OPTIONS))
    program.addCommand((is_wanted(name) ? await load() : new Command(name)).description(description));
  return program;
}
